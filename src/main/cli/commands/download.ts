import type { Command } from 'commander';
import { examples } from '../help';
import type { Invocation } from '../invocation';
import { hearFromLab } from '../lab-news';
import { formatBytes } from '../../../shared/format';
import type { SavedOutput } from '../../../shared/jobs';
import { limitOf, limitRateFlag, nonEmpty } from '../flags';
import { writableFolder } from '../paths';
import { copyReceipts } from '../receipt-copies';
import { saveWithProgress } from '../results';
import { table } from '../terminal/table';

export function addDownload(program: Command, invocation: Invocation): void {
  program
    .command('download')
    .summary("save an analysis's outputs")
    .description(
      'Saves all outputs of an analysis under a folder. It is safe to repeat, and replaces no file of yours.',
    )
    .argument('<id>', 'the analysis, as `readlift jobs` shows it', nonEmpty)
    .argument('<dir>', 'the folder, which is made if need be', nonEmpty)
    .addOption(limitRateFlag())
    .addHelpText('after', examples(['Save the results', 'readlift download JOB_ID results/run42']))
    .action(async (id: string, given: string, flags: { limitRate?: number }) => {
      const folder = await writableFolder(given);
      const engine = await invocation.engine(limitOf(flags));
      const owner = await engine.auth.requireOwner();
      await hearFromLab(invocation, engine);
      // The folder is the caller's own, so it gets no subfolder and no marker.
      const { dir, saved, named } = await saveWithProgress(invocation, (options) =>
        engine.jobs.download(owner, id, { ...options, dir: folder }),
      );
      await copyReceipts(invocation, engine);
      const lines = table<SavedOutput>(
        [
          { title: 'Saved', cell: ({ path }) => path },
          { title: 'Size', cell: ({ size }) => formatBytes(size), align: 'right' },
        ],
        [...saved, ...named],
      );
      invocation.output.result({ dir, files: saved, ...(named.length > 0 && { named }) }, lines);
    });
}
