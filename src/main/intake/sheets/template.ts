/** A table of a draft's samples to fill in. Imported as it is, it changes nothing. */
import { toCsv } from '../../../shared/csv';
import type { Draft } from '../../../shared/draft';
import { included, type DraftSample } from '../../../shared/draft-sample';
import { MOLECULE_TYPE_LABELS, SAMPLE_TYPE_LABELS } from '../../../shared/labels';
import { isReserved } from './columns';

type Column = [heading: string, cell: (sample: DraftSample) => string | null];

/**
 * `bare` is the draft without its current sheet. The filled-in template will replace that sheet, so its rows
 * must use the names that the samples have in `bare`.
 */
export function sheetTemplate(draft: Draft, bare: Draft, metadataKeys: readonly string[]): string {
  const samples = included(draft.samples);
  // The parts of a split sample share its barcode, so their names alone must find them.
  const ownBarcode = (sample: DraftSample) =>
    draft.samples.some((other) => other !== sample && other.barcode === sample.barcode)
      ? null
      : sample.barcode;
  const bareNames = new Map(bare.samples.map(({ id, name }) => [id, name]));
  const findingName = (sample: DraftSample) =>
    ownBarcode(sample) === null ? (bareNames.get(sample.id) ?? sample.name) : sample.name;
  const alias = (sample: DraftSample) => (findingName(sample) === sample.name ? null : sample.name);
  const hasBarcodes = samples.some(ownBarcode);
  const columns: Column[] = [
    ['sample', findingName],
    ...(hasBarcodes ? [['barcode', ownBarcode] satisfies Column] : []),
    ...(!hasBarcodes || samples.some(alias) ? [['alias', alias] satisfies Column] : []),
    ['negative_control', ({ negativeControl }) => yesOrNo(negativeControl)],
    ['sample_type', ({ sampleType }) => sampleType && SAMPLE_TYPE_LABELS[sampleType]],
    ['molecule_type', ({ moleculeType }) => moleculeType && MOLECULE_TYPE_LABELS[moleculeType]],
    ['lab', ({ lab }) => lab],
    ['positive_control', ({ positiveControl }) => yesOrNo(positiveControl)],
    ...metadataColumns([...metadataKeys, ...samples.flatMap(({ metadata }) => Object.keys(metadata))]),
  ];
  return toCsv([
    columns.map(([heading]) => heading),
    ...samples.map((sample) => columns.map(([, cell]) => cell(sample) ?? '')),
  ]);
}

function yesOrNo(flag: boolean | null = null): string | null {
  return flag === null ? null : flag ? 'yes' : 'no';
}

/** One for each key whatever its case, but none whose heading would be read back as something else. */
function metadataColumns(keys: string[]): Column[] {
  const columns = new Map<string, Column>();
  for (const key of keys) {
    const folded = key.toLowerCase();
    if (columns.has(folded) || isReserved(key)) continue;
    const cell = ({ metadata }: DraftSample) =>
      String(Object.entries(metadata).find(([own]) => own.toLowerCase() === folded)?.[1] ?? '');
    columns.set(folded, [key, cell]);
  }
  return [...columns.values()];
}
