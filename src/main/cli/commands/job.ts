import type { Command } from 'commander';
import { examples } from '../help';
import type { Invocation } from '../invocation';
import { hearFromLab } from '../lab-news';
import { Codebook, nameWithCode } from '../../../shared/codebook';
import { formatBytes } from '../../../shared/format';
import { JOB_STATUS_LABELS, labelOf } from '../../../shared/labels';
import type { JobFile } from '../../../shared/service/responses';
import { nonEmpty } from '../flags';
import { localTime } from '../terminal/dates';
import { facts, table } from '../terminal/table';

export function addJob(program: Command, invocation: Invocation): void {
  program
    .command('job')
    .summary("show an analysis's status, inputs and outputs")
    .description("Shows an analysis's status, inputs and outputs.")
    .argument('<id>', 'the analysis, as `readlift jobs` shows it', nonEmpty)
    .addHelpText(
      'after',
      examples(
        ['Show one analysis', 'readlift job JOB_ID'],
        ['The same for a script', 'readlift job JOB_ID --json'],
      ),
    )
    .action(async (id: string) => {
      const engine = await invocation.engine();
      const { auth, jobs } = engine;
      const { output, signal } = invocation;
      const owner = await auth.requireOwner();
      await hearFromLab(invocation, engine);
      const { results, codes, resultsUrl } = await jobs.results(owner, id, { signal });
      // Only a listing gives the web page, which is not worth failing for.
      if (resultsUrl === null && !output.json) await jobs.refresh(owner, [id], signal).catch(() => undefined);
      const codebook = new Codebook(codes);
      output.result(codes.length > 0 ? { ...results, codes } : results, [
        ...facts([
          ['Name', nameWithCode(results)],
          ['ID', results.id],
          ['Status', labelOf(JOB_STATUS_LABELS, results.job_status)],
          ['Submitted', localTime(results.created)],
          ['Ended', results.end_time && localTime(results.end_time)],
          ['Lab', results.org_id],
          ['Pipeline', results.pipeline_version],
          ['Web page', jobs.resultsUrl(owner, id)],
        ]),
        ...fileLines('Inputs', results.inputs, codebook),
        ...fileLines('Outputs', results.outputs ?? [], codebook),
      ]);
    });
}

function fileLines(title: string, files: JobFile[], codebook: Codebook): string[] {
  if (files.length === 0) return ['', `${title}: none`];
  const lines = table<JobFile>(
    [
      { title, cell: ({ filename }) => codebook.beside(filename) },
      {
        title: 'Size',
        cell: ({ size }) => (typeof size === 'number' ? formatBytes(size) : ''),
        align: 'right',
      },
    ],
    files,
  );
  return ['', ...lines];
}
