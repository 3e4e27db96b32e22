import { InvalidArgumentError, Option, type Command } from 'commander';
import { capitalised, formatCount, plural } from '../../../shared/format';
import { heardInWords, WORKSTATION_STATE_LABELS, type WorkstationView } from '../../../shared/lab';
import { RUN_STAGE_LABELS, RUN_STEPS, type Need, type RunRow, type StepView } from '../../../shared/overview';
import type { Status } from '../../overview/overview';
import { needOfFailure } from '../../overview/needs/needs';
import { Failure } from '../../support/errors';
import { EXIT } from '../exit';
import { examples } from '../help';
import type { Invocation } from '../invocation';
import { localTime } from '../terminal/dates';
import { table } from '../terminal/table';

const UNIT_MS = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

function span(text: string): number {
  const [, amount = '', unit] = /^(\d+(?:[.,]\d+)?) ?([smhd])$/.exec(text.trim().toLowerCase()) ?? [];
  const ms = Object.entries(UNIT_MS).find(([name]) => name === unit)?.[1];
  if (ms === undefined) throw new InvalidArgumentError('Give a number and a unit, such as 90m, 18h or 7d.');
  return Number(amount.replace(',', '.')) * ms;
}

export function addStatus(program: Command, invocation: Invocation): void {
  program
    .command('status')
    .summary('show what needs you, and how far each run has got')
    .description(
      'Works offline and beside a running watcher, from the last statuses known. Exits 1 when someone is needed.',
    )
    .addOption(
      new Option('--since <time>', 'list the finished runs of this long')
        .argParser(span)
        .default(18 * UNIT_MS.h, '18h'),
    )
    .option('--acknowledge', 'mark as seen the news that nothing can mend, once it has been shown')
    .addHelpText(
      'after',
      examples(
        ['The morning check', 'readlift status'],
        ['After a weekend, for a script', 'readlift status --since 3d --json'],
      ),
    )
    .action(async (flags: { since: number; acknowledge?: boolean }) => {
      const { output } = invocation;
      const show = (status: Status, notes: string[] = []): void => {
        output.result(jsonOf(status), [...linesOf(status), ...notes]);
        if (status.needs.length > 0) invocation.exitCode = EXIT.failed;
      };
      try {
        const { overview, labNews } = await invocation.localEngine();
        await labNews.catchUp();
        const status = await overview.status(flags.since);
        const news = status.needs.filter(({ canAcknowledge }) => canAcknowledge);
        const idle = overview.unwatched().map((path) => `Nothing is watching ${path} now.`);
        const hint = flags.acknowledge
          ? 'What is marked * will not be shown again.'
          : 'Once you have seen what is marked *, clear it with "readlift status --acknowledge".';
        const notes = [...idle, ...(news.length > 0 ? [hint] : [])];
        show(status, notes.length > 0 ? ['', ...notes] : []);
        if (flags.acknowledge) await overview.acknowledge(news.map(({ id }) => id));
      } catch (error) {
        // A monitor reads `needsYou`, so a ledger that cannot be opened belongs there.
        if (!(error instanceof Failure) || error.kind !== 'failed' || invocation.exitCode !== EXIT.done)
          throw error;
        show({ needs: [needOfFailure(error)], runs: [], workstations: [] });
      }
    });
}

function jsonOf({ needs, runs, workstations }: Status) {
  return {
    needsYou: needs.map(({ code, message, path, title, canAcknowledge }) => ({
      code,
      message,
      path,
      title,
      canAcknowledge,
    })),
    runs: runs.map(({ name, stage, outcomes, path, detail, steps, changedAt }) => ({
      name,
      stage,
      outcomes,
      path,
      detail,
      steps,
      changedAt,
    })),
    ...(workstations.length > 0 && { workstations }),
  };
}

function linesOf({ needs, runs, workstations }: Status): string[] {
  const head =
    needs.length > 0 ? `${plural(needs.length, 'thing needs', 'things need')} you:` : 'Nothing needs you.';
  const rows = table<RunRow>(
    [
      { title: 'Run', cell: ({ name }) => name },
      { title: 'Stage', cell: ({ stage }) => RUN_STAGE_LABELS[stage] },
      ...RUN_STEPS.map((step, at) => ({
        title: capitalised(step),
        cell: ({ steps, sampleCount }: RunRow) => cellOf(steps[at], sampleCount),
      })),
      { title: 'Changed', cell: ({ changedAt }) => localTime(changedAt) },
    ],
    runs,
  );
  const details = runs.flatMap(({ name, stage, detail }) =>
    detail === null || stage === 'needs-you' ? [] : `${name}: ${detail}`,
  );
  const stations = table<WorkstationView>(
    [
      { title: 'Workstation', cell: ({ name, isMe }) => (isMe ? `${name} (this one)` : name) },
      { title: 'State', cell: ({ state }) => WORKSTATION_STATE_LABELS[state] },
      { title: 'Heartbeat', cell: (view) => heardInWords(view, localTime) },
    ],
    workstations,
  );
  return [
    head,
    ...needs.flatMap(needLines),
    ...(runs.length > 0 ? ['', ...rows] : []),
    ...(details.length > 0 ? ['', ...details] : []),
    ...(workstations.length > 0 ? ['', ...stations] : []),
  ];
}

function needLines({ title, message, path, canAcknowledge }: Need): string[] {
  const place = path === null || message.includes(path) ? [] : [`    ${path}`];
  return [`${canAcknowledge ? '*' : '-'} ${title}`, `    ${message}`, ...place];
}

function cellOf(step: StepView | undefined, total: number): string {
  if (!step || step.state === 'none') return '-';
  return step.state === 'ahead' ? '' : `${formatCount(step.samples)} of ${formatCount(total)}`;
}
