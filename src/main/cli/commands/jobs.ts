import type { Command } from 'commander';
import { examples } from '../help';
import type { Invocation } from '../invocation';
import { hearFromLab } from '../lab-news';
import type { AccountDetails } from '../../../shared/account';
import { nameWithCode } from '../../../shared/codebook';
import { JOB_STATUS_LABELS, labelOf } from '../../../shared/labels';
import type { Job } from '../../../shared/service/responses';
import { Failure } from '../../support/errors';
import { nonEmpty } from '../flags';
import { localTime } from '../terminal/dates';
import { table } from '../terminal/table';

type Flags = { all?: boolean; name?: string; lab?: string; mine?: boolean };

const FIRST_PAGE = { offset: 0, limit: 20 };

export function addJobs(program: Command, invocation: Invocation): void {
  program
    .command('jobs')
    .summary('list analyses')
    .description(`Lists ${String(FIRST_PAGE.limit)} analyses, or all, in the service's order.`)
    .option('--all', 'list every analysis')
    .option('--name <text>', 'only those with this name or code', nonEmpty)
    .option('--lab <id>', 'only those of this lab, by id or name', nonEmpty)
    .option('--mine', 'only your own, not those shared through a lab')
    .addHelpText(
      'after',
      examples(
        ['Find a run', 'readlift jobs --name run42'],
        ['All of your own, for a script', 'readlift jobs --all --mine --json'],
      ),
    )
    .action((flags: Flags) => listJobs(invocation, flags));
}

/** An id that is none of the user's labs is still asked for: they may have analyses in a lab that they left. */
async function findLab(lab: string, details: AccountDetails): Promise<{ id: string; unknown?: string }> {
  const { resolveOptions } = await import('../../../shared/resolve-options');
  const { resolved, problems } = resolveOptions({ lab }, {}, details);
  const unknown = problems.find(({ code }) => code === 'unknown-lab')?.message;
  return { id: unknown ? lab : (resolved.values.lab ?? lab), unknown };
}

async function listJobs(invocation: Invocation, { all, name, lab, mine }: Flags): Promise<void> {
  const { output, signal } = invocation;
  const engine = await invocation.engine();
  const { auth, account, jobs } = engine;
  const owner = await auth.requireOwner();
  await hearFromLab(invocation, engine);
  const found = lab === undefined ? undefined : await findLab(lab, await account.fetch(owner, { signal }));
  const filter = { name, labId: found?.id, mine };
  const { items, hasMore } = all
    ? { items: await jobs.all(owner, filter, { signal }), hasMore: false }
    : await jobs.list(owner, { ...FIRST_PAGE, ...filter }, { signal });
  if (found?.unknown && items.length === 0) throw new Failure('unknown-lab', found.unknown, 'input');
  const lines = table<Job>(
    [
      { title: 'ID', cell: ({ id }) => id },
      { title: 'Name', cell: (job) => nameWithCode(job) ?? '' },
      { title: 'Status', cell: (job) => labelOf(JOB_STATUS_LABELS, job.job_status) },
      { title: 'Submitted', cell: ({ created }) => localTime(created) },
      { title: 'Ended', cell: (job) => (job.end_time ? localTime(job.end_time) : '') },
    ],
    items,
  );
  output.result(items, items.length > 0 ? lines : ['No analyses were found.']);
  if (hasMore) output.note('There are more. Add --all to list them.');
}
