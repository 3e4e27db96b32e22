import { InvalidArgumentError, type Command } from 'commander';
import { month, monthOf } from '../../../shared/report';
import { reportParts, STALE_OUTCOMES, type ReportPart } from '../../../shared/report-wording';
import { nonEmpty } from '../flags';
import { examples } from '../help';
import type { Invocation } from '../invocation';
import { localTime } from '../terminal/dates';
import { table } from '../terminal/table';

export function addReport(program: Command, invocation: Invocation): void {
  program
    .command('report')
    .summary("count a month's samples, repeats and turnaround")
    .description(
      "Counts a month's samples by lab, type and outcome, with the repeats, the time from a run's end to saved results, and the credits about to expire. It works offline too.",
    )
    .option('--month <month>', 'as YYYY-MM (default: this month)', parseMonth)
    .option('--csv <file>', 'also save it for a spreadsheet', nonEmpty)
    .addHelpText(
      'after',
      examples(['Save the figures of March', 'readlift report --month 2026-03 --csv march.csv']),
    )
    .action(async (flags: { month?: string; csv?: string }) => {
      const { reports } = await invocation.localEngine();
      const { output } = invocation;
      const report = await reports.of(flags.month ?? monthOf(new Date()));
      if (!report.isFresh) output.note(STALE_OUTCOMES);
      if (flags.csv !== undefined) output.note(`Saved ${await reports.saveCsv(report, flags.csv)}`);
      output.result(report, reportParts(report, localTime).flatMap(linesOf).slice(1));
    });
}

function parseMonth(text: string): string {
  if (month.safeParse(text).success) return text;
  throw new InvalidArgumentError('Give a month as YYYY-MM, such as 2026-03.');
}

function linesOf({ title, note, columns, rows }: ReportPart): string[] {
  const lines = table<string[]>(
    columns.map((heading, at) => ({
      title: heading,
      cell: (row) => row[at] ?? '',
      ...(at === columns.length - 1 && { align: 'right' }),
    })),
    rows,
  );
  return ['', title, ...[note, ...(rows.length > 0 ? lines : [])].map((line) => `  ${line}`)];
}
