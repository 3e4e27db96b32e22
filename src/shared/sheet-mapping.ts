/** A lab's own headings and words, and what it may say that they mean. */
import { MOLECULE_TYPE_LABELS, parseChoice, SAMPLE_TYPE_LABELS, type Labels } from './labels';
import type { SampleRole } from './outcome';
import type { MoleculeType, SampleType } from './service/enums';

/** `columns` is from a heading to a field, and `values` from a cell's text to a value. */
export type Mapping = {
  columns?: Record<string, string> | undefined;
  values?: Record<string, string> | undefined;
};

export const FIELD_LABELS = {
  sample: 'Sample name',
  barcode: 'Barcode',
  sample_type: 'Sample type',
  molecule_type: 'Molecule type',
  type: 'Kind of control',
  negative_control: 'Negative control (yes/no)',
  positive_control: 'Positive control (yes/no)',
  alias: 'New name',
  lab: 'Lab',
  fastq_1: 'File, or first of a pair',
  fastq_2: 'Second file of a pair',
  flow_cell_id: 'Flow cell',
  position_id: 'Position',
  metadata: 'Other information',
  ignore: 'Ignore',
} as const satisfies Labels;
export type Field = keyof typeof FIELD_LABELS;

export const ROLE_VALUE_LABELS = {
  negative_control: 'Negative control',
  positive_control: 'Positive control',
  test_sample: 'Not a control',
} as const satisfies Labels;

/** What a cell can say. An empty one is a cell that says nothing. */
export type Meaning = { role?: SampleRole; sampleType?: SampleType; moleculeType?: MoleculeType };

const PLAIN_MEANINGS = new Map<string, Meaning>([
  ['negativecontrol', { role: 'negative-control' }],
  ['notemplatecontrol', { role: 'negative-control' }],
  ['positivecontrol', { role: 'positive-control' }],
  ['testsample', { role: 'sample' }],
  ['sample', { role: 'sample' }],
  ['ignore', {}],
  ['na', {}],
]);

/** `Sample Type`, `sample_type` and `SampleType` are one heading. Text with no letter or digit stands for itself. */
export function keyOf(text: string): string {
  const folded = text.normalize('NFKC').toLowerCase();
  return folded.replace(/[^\p{L}\p{N}]/gu, '') || folded.trim();
}

export function fieldOf(text: string): Field | undefined {
  return Object.keys(FIELD_LABELS).find((field): field is Field => keyOf(field) === keyOf(text));
}

export function meaningOf(value: string): Meaning | undefined {
  const sampleType = parseChoice(SAMPLE_TYPE_LABELS, value);
  if (sampleType) return { sampleType };
  const moleculeType = parseChoice(MOLECULE_TYPE_LABELS, value);
  return moleculeType ? { moleculeType } : PLAIN_MEANINGS.get(keyOf(value));
}

/** What is wrong with a mapping's columns, to follow the name of a flag or key. Null when nothing is. */
export function columnsFault(columns: Record<string, string>): string | null {
  const [heading, field] = Object.entries(columns).find(([, text]) => !fieldOf(text)) ?? [];
  if (field === undefined) return null;
  return `maps "${heading ?? ''}" to "${field}", which is no field. Use one of: ${Object.keys(FIELD_LABELS).join(', ')}`;
}

export function valuesFault(values: Record<string, string>): string | null {
  const [word, value] = Object.entries(values).find(([, text]) => !meaningOf(text)) ?? [];
  if (value === undefined) return null;
  const known = [ROLE_VALUE_LABELS, MOLECULE_TYPE_LABELS, SAMPLE_TYPE_LABELS].flatMap(Object.keys);
  return `maps "${word ?? ''}" to "${value}", which is no role, molecule type or sample type. Use one of: ${known.join(', ')}, ignore`;
}

/** A word of a sheet that Readlift does not know by itself. */
export type LabWord = { text: string; field: Field; rows: number; value: string | null };

/** What the window needs to ask "Which column is which?". */
export type SheetTable = {
  path: string;
  /** `cells` are those of the first rows. `isFixed`: the instrument defines the column. */
  columns: { heading: string; field: Field; isFixed: boolean; cells: string[] }[];
  rowCount: number;
  words: LabWord[];
  /** What a person has yet to say before the sheet is of use. */
  asks: 'columns' | 'values' | null;
};
