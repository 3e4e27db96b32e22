import { InvalidArgumentError, Option, type Command } from 'commander';
import { mkdir } from 'node:fs/promises';
import { plural } from '../../../shared/format';
import { WHOLE_LIST } from '../../../shared/page';
import type { DayRange, ReceiptSummary } from '../../../shared/receipt';
import { SAVED_LABELS, statusInWords } from '../../../shared/receipt-wording';
import { Failure } from '../../support/errors';
import { nonEmpty } from '../flags';
import { examples } from '../help';
import type { Invocation } from '../invocation';
import { writableFolder } from '../paths';
import { localTime } from '../terminal/dates';
import { table } from '../terminal/table';

type Flags = DayRange & { keep?: boolean; stop?: boolean };

export function addReceipts(program: Command, invocation: Invocation): void {
  program
    .command('receipts')
    .summary('list or export receipts, or keep copies in a folder')
    .description('Lists receipts or, given a folder, saves each there as JSON, CSV and PDF.')
    .argument('[dir]', 'the folder, which is made if need be', nonEmpty)
    .option('--from <day>', 'the first day, as YYYY-MM-DD', day)
    .option('--to <day>', 'the last day', day)
    .addOption(
      new Option('--keep', 'copy every receipt to the folder, now and as they are made').conflicts([
        'from',
        'to',
      ]),
    )
    .addOption(new Option('--stop', 'stop copying receipts').conflicts(['from', 'to', 'keep']))
    .addHelpText(
      'after',
      examples(
        ['Export a quarter', 'readlift receipts --from 2026-01-01 --to 2026-03-31 audit'],
        ['Keep copies on a share', 'readlift receipts --keep /mnt/quality/receipts'],
      ),
    )
    .action(async (given: string | undefined, { keep, stop, ...range }: Flags) => {
      if (keep && given === undefined) throw new Failure('usage', '--keep needs a folder.', 'input');
      if (stop && given !== undefined) throw new Failure('usage', '--stop takes no folder.', 'input');
      const dir = given === undefined ? null : await writableFolder(given);
      const { records, settings } = await invocation.engine();
      const { output, signal } = invocation;
      const { items } = records.list(range, WHOLE_LIST);
      if (dir !== null) await mkdir(dir, { recursive: true });
      if (keep || stop) {
        await settings.save({ receiptsFolder: dir });
        await records.copies.copy(signal);
        const status = records.copies.status();
        output.result(status, [
          status.folder ? `Receipts are copied to ${status.folder}` : 'Receipts are not copied.',
        ]);
      } else if (dir === null) {
        output.result(
          { dir, receipts: items },
          items.length > 0 ? listLines(items) : ['There are no receipts.'],
        );
      } else {
        const receipts = await records.export(range, dir, signal);
        output.result({ dir, receipts }, [`Saved ${plural(receipts.length, 'receipt')} in ${dir}`]);
      }
    });
}

function day(text: string): string {
  if (
    /^\d{4}-\d\d-\d\d$/.test(text) &&
    !Number.isNaN(Date.parse(text)) &&
    new Date(text).toISOString().startsWith(text)
  )
    return text;
  throw new InvalidArgumentError('Give a day as YYYY-MM-DD, such as 2026-03-31.');
}

function listLines(summaries: ReceiptSummary[]): string[] {
  return table<ReceiptSummary>(
    [
      { title: 'ID', cell: ({ submissionId }) => submissionId },
      { title: 'When', cell: ({ submittedAt, acceptedAt }) => localTime(submittedAt ?? acceptedAt) },
      { title: 'Status', cell: (row) => statusInWords(row) + (row.supersededBy ? ', superseded' : '') },
      { title: 'Results', cell: ({ resultsSaved }) => SAVED_LABELS[resultsSaved] },
      { title: 'Name', cell: ({ name }) => name },
    ],
    summaries,
  );
}
