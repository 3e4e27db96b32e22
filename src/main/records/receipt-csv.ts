import { toCsv } from '../../shared/csv';
import type { Receipt, ReceiptSummary } from '../../shared/receipt';
import {
  checkInWords,
  factsOf,
  metadataInWords,
  optionsOf,
  transferInWords,
} from '../../shared/receipt-wording';
import { qualityFigure } from '../../shared/yields';

const COLUMNS = [
  'record',
  'name',
  'value',
  'sample',
  'barcode',
  'path',
  'size',
  'sha256',
  'time',
  'role',
  'reason',
  'reads',
  'bases',
  'mean_quality',
  'reads_removed',
  'reads_sent',
] as const;
type Row = Partial<Record<(typeof COLUMNS)[number], string | number | null>>;

/** One table, so that a spreadsheet can filter it and several can be stacked. */
export function receiptCsv(receipt: Receipt): string {
  const rows: Row[] = [
    ...factsOf(receipt).map(([name, value]) => ({ record: 'fact', name, value })),
    ...optionsOf(receipt).map(([name, value]) => ({
      record: receipt.optionsPosted ? 'option-posted' : 'option-chosen',
      name,
      value,
    })),
    ...receipt.samples.map(({ name, code, barcode, negativeControl, positiveControl, metadata }) => ({
      record: negativeControl ? 'negative-control' : positiveControl ? 'positive-control' : 'sample',
      name: code,
      sample: name,
      barcode,
      value: metadataInWords(metadata).join('\n'),
    })),
    ...receipt.outcomes.map(
      ({
        sample,
        remoteName,
        barcode,
        role,
        outcome,
        reason,
        reads,
        bases,
        meanQuality,
        hostReads,
        readsSent,
      }) => ({
        record: 'outcome',
        name: remoteName,
        value: outcome,
        sample,
        barcode,
        role,
        reason,
        reads,
        bases,
        mean_quality: meanQuality === null ? null : qualityFigure(meanQuality),
        reads_removed: hostReads,
        reads_sent: readsSent,
      }),
    ),
    ...receipt.files.flatMap((file) => {
      const shared = { name: file.remoteName, sample: file.sample, barcode: file.barcode };
      return [
        { record: 'file', ...shared, value: transferInWords(file), size: file.size, sha256: file.sha256 },
        ...file.sources.map((source) => ({
          record: 'source',
          ...shared,
          value: checkInWords(source),
          path: source.path,
          size: source.size,
          sha256: source.prepared?.originalSha256,
          reads: source.prepared?.readsIn,
          reads_removed: source.prepared?.readsRemoved,
          reads_sent: source.prepared?.readsSent,
        })),
      ];
    }),
    ...receipt.edits.map((value) => ({ record: 'edit', value })),
    ...receipt.leftOut.map(({ path, code, reason }) => ({
      record: 'left-out',
      name: code,
      value: reason,
      path,
    })),
    ...receipt.outputs.map(({ filename, savedAt, ...copy }) => ({
      record: 'output',
      name: filename,
      time: savedAt,
      ...copy,
    })),
    ...receipt.events.map(({ time, type, detail }) => ({ record: 'event', name: type, value: detail, time })),
    { record: 'notice', value: receipt.notice },
  ];
  return toCsv([
    ['submission', ...COLUMNS],
    ...rows.map((row) => [receipt.submissionId, ...COLUMNS.map((column) => String(row[column] ?? ''))]),
  ]);
}

const INDEX: Record<string, (summary: ReceiptSummary) => string | number | null | undefined> = {
  submission: ({ submissionId }) => submissionId,
  name: ({ name }) => name,
  user: ({ user }) => user.email,
  accepted: ({ acceptedAt }) => acceptedAt,
  submitted: ({ submittedAt }) => submittedAt,
  state: ({ state }) => state,
  samples: ({ sampleCount }) => sampleCount,
  job: ({ job }) => job?.id,
  job_status: ({ job }) => job?.status,
  results_saved: ({ resultsSaved }) => resultsSaved,
  superseded_by: ({ supersededBy }) => supersededBy?.submissionId,
  coded_name: ({ codedName }) => codedName,
};

export function indexCsv(summaries: ReceiptSummary[]): string {
  const cells = Object.values(INDEX);
  return toCsv([
    Object.keys(INDEX),
    ...summaries.map((summary) => cells.map((cell) => String(cell(summary) ?? ''))),
  ]);
}
