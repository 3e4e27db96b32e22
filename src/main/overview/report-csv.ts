import { toCsv } from '../../shared/csv';
import { REPEAT_KINDS, type MonthReport } from '../../shared/report';

const COLUMNS = ['month', 'record', 'lab', 'sample_type', 'item', 'value', 'time'] as const;
type Row = Partial<Record<(typeof COLUMNS)[number], string | number | null>>;

/** One table, so that months can be stacked and pivoted. `record` tells the kind of row. */
export function reportCsv({ month, counts, repeats, turnaround, credits }: MonthReport): string {
  const rows: Row[] = [
    ...counts.map(({ lab, sampleType, control, outcome, samples }) => ({
      record: control ? 'controls' : 'samples',
      lab,
      sample_type: sampleType,
      item: outcome,
      value: samples,
    })),
    ...REPEAT_KINDS.map((item) => ({ record: 'repeats', item, value: repeats[item] })),
    ...Object.entries(turnaround).map(([item, value]) => ({ record: 'turnaround', item, value })),
    { record: 'credits', item: credits.state, time: credits.seenAt },
    ...(credits.expiring ?? []).map(({ sampleType, left, expiresAt }) => ({
      record: 'credits',
      sample_type: sampleType,
      item: 'expiring',
      value: left,
      time: expiresAt,
    })),
  ].map((row) => ({ month, ...row }));
  return toCsv([[...COLUMNS], ...rows.map((row) => COLUMNS.map((column) => String(row[column] ?? '')))]);
}
