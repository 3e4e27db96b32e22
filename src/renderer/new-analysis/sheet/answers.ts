/** What a person says of a sheet's columns and words, and the presets that keep it. */
import { MOLECULE_TYPE_LABELS, SAMPLE_TYPE_LABELS } from '../../../shared/labels';
import type { Preset } from '../../../shared/presets';
import {
  keyOf,
  ROLE_VALUE_LABELS,
  type Field,
  type LabWord,
  type Mapping,
  type SheetTable,
} from '../../../shared/sheet-mapping';
import { call } from '../../bridge';

/** A newer answer replaces an older one for the same heading or word, however each is spelt. */
export function over(
  older: Record<string, string> = {},
  newer: Record<string, string> = {},
): Record<string, string> {
  const answered = new Set(Object.keys(newer).map(keyOf));
  return {
    ...Object.fromEntries(Object.entries(older).filter(([text]) => !answered.has(keyOf(text)))),
    ...newer,
  };
}

/** Why the columns cannot be taken like this. Null when they can. */
export function objectionTo(fields: readonly Field[]): string | null {
  const used = fields.filter((field) => field !== 'metadata' && field !== 'ignore');
  if (new Set(used).size < used.length) return 'Two columns have the same choice. Change one of them.';
  return used.some((field) => field === 'sample' || field === 'barcode' || field === 'alias')
    ? null
    : 'Choose the column with the sample names, or the one with the barcodes.';
}

export function meaningsFor({ field }: LabWord): [value: string, label: string][] {
  const types = field === 'molecule_type' ? MOLECULE_TYPE_LABELS : SAMPLE_TYPE_LABELS;
  return Object.entries({ ...ROLE_VALUE_LABELS, ...types, ignore: 'Nothing: as an empty cell' });
}

/** The preset that was saved for a sheet with these headings, unless several differ. */
export function presetFor({ columns }: SheetTable, presets: readonly Preset[]): Preset | undefined {
  const headings = new Set(columns.map(({ heading }) => keyOf(heading)));
  const fitting = presets.filter(({ options }) => {
    const mapped = Object.keys(options.columns ?? {}).map(keyOf);
    return mapped.length > 0 && mapped.every((key) => headings.has(key));
  });
  const answers = new Set(fitting.map(({ options }) => JSON.stringify([options.columns, options.values])));
  return answers.size === 1 ? fitting[0] : undefined;
}

/** A preset that has this name keeps its other options. */
export async function saveMapping(
  name: string,
  existing: Preset | undefined,
  { columns, values }: Mapping,
): Promise<void> {
  const words = over(existing?.options.values, values);
  const options = { ...existing?.options, columns, ...(Object.keys(words).length > 0 && { values: words }) };
  const preset = { name: existing?.name ?? name, options, join: existing?.join ?? false };
  await call('presets:save', { preset, replace: existing !== undefined });
}
