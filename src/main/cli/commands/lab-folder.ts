import { Option, type Command } from 'commander';
import { Failure } from '../../support/errors';
import { nonEmpty } from '../flags';
import { examples } from '../help';
import type { Invocation } from '../invocation';

type Flags = { stop?: boolean; startAgain?: boolean };

export function addLabFolder(program: Command, invocation: Invocation): void {
  program
    .command('lab-folder')
    .summary('show or choose the folder that workstations share')
    .description(
      'Workstations that share a lab folder send each run once between them. Give each the same folder on a share that all can write to; it may start empty. Exits 1 when the folder cannot be used.',
    )
    .argument('[dir]', 'the folder to use from now on', nonEmpty)
    .option('--start-again', 'accept a folder that was emptied or replaced; what the old one knew is lost')
    .addOption(new Option('--stop', 'use no lab folder').conflicts('startAgain'))
    .addHelpText(
      'after',
      examples(
        ['Join the other workstations', 'readlift lab-folder /mnt/lab/readlift'],
        ['See whether it is in reach', 'readlift lab-folder'],
      ),
    )
    .action(async (dir: string | undefined, { stop, startAgain }: Flags) => {
      if (stop && dir !== undefined) throw new Failure('usage', '--stop takes no folder.', 'input');
      const { labFolder } = await invocation.engine();
      if (stop || dir !== undefined) await labFolder.choose(dir ?? null, { startAgain });
      else if (startAgain) await labFolder.startAgain();
      else if (labFolder.isSet()) await labFolder.confirm();
      const folder = labFolder.path();
      invocation.output.result({ folder, id: labFolder.id() }, [
        folder === null ? 'No lab folder is set.' : `The lab folder is ${folder}, and it is in reach.`,
      ]);
    });
}
