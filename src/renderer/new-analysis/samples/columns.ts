/** The columns that a person can edit, and how text becomes a value of each. */
import type { DraftView, SampleChange, SampleView } from '../../../shared/draft-view';
import { capitalised } from '../../../shared/format';
import {
  choicesOf,
  MOLECULE_TYPE_LABELS,
  parseChoice,
  SAMPLE_TYPE_LABELS,
  type Labels,
} from '../../../shared/labels';
import { NAME_LIMIT } from '../../../shared/options';

export type Fields = Omit<SampleChange, 'id'>;
export type Choice = { value: string; label: string };

export type Column = {
  id: string;
  label: string;
  width: number;
  /** The sample's value, as text that `parse` takes back. */
  read: (sample: SampleView) => string;
  /** Null when the text is no value of this column. */
  parse: (text: string) => Fields | null;
  choices?: Choice[];
  /** The label of the value that holds while the sample has none of its own. */
  inherited?: (sample: SampleView) => string | undefined;
  unsent?: boolean;
};

const YES = /^(y|yes|true|1|x)$/i;
const NO = /^(n|no|false|0|)$/i;

export const NAME_COLUMN: Column = {
  id: 'name',
  label: 'Sample name',
  width: 110,
  read: ({ name }) => name,
  parse: (name) => (name && name.length <= NAME_LIMIT ? { name } : null),
};

export const CONTROL_COLUMN: Column = {
  id: 'control',
  label: 'Negative control',
  width: 70,
  read: ({ negativeControl }) => (negativeControl ? 'yes' : ''),
  parse: (text) => (YES.test(text) || NO.test(text) ? { negativeControl: YES.test(text) } : null),
};

export const POSITIVE_COLUMN: Column = {
  id: 'positive',
  label: 'Positive control',
  width: 70,
  read: ({ positiveControl }) => (positiveControl ? 'yes' : ''),
  parse: (text) => (YES.test(text) || NO.test(text) ? { positiveControl: YES.test(text) } : null),
};

export function mixedColumns(draft: DraftView, labs: { id: string; name: string }[]): Column[] {
  const labLabels = Object.fromEntries(labs.map(({ id, name }) => [id, name]));
  return [
    {
      ...choiceColumn('sampleType', SAMPLE_TYPE_LABELS, draft),
      label: 'Sample type',
      width: 160,
    },
    {
      ...choiceColumn('moleculeType', MOLECULE_TYPE_LABELS, draft),
      label: 'Molecule type',
      width: 76,
    },
    { ...choiceColumn('lab', labLabels, draft), label: 'Lab', width: 170 },
  ];
}

function choiceColumn(
  id: 'sampleType' | 'moleculeType' | 'lab',
  labels: Labels,
  { analyses, resolved }: DraftView,
): Omit<Column, 'label' | 'width'> {
  return {
    id,
    choices: choicesOf(labels).map((value) => ({ value, label: labels[value] ?? value })),
    inherited({ lab }) {
      // A sample sent to another lab gets that lab's defaults and locks.
      const inItsLab = analyses.find(
        ({ resolved: own }) => id !== 'lab' && own.lab?.id === lab && own.origins[id] !== 'chosen',
      );
      const value = (inItsLab?.resolved ?? resolved).values[id];
      return value ? labels[value] : undefined;
    },
    // A sheet may have given a lab by its name.
    read: (sample) => (sample[id] ? (parseChoice(labels, sample[id]) ?? sample[id]) : ''),
    parse(text) {
      const value = text ? parseChoice(labels, text) : null;
      return value === undefined ? null : { [id]: value };
    },
  };
}

export function metadataColumn({ key, sent }: DraftView['metadataColumns'][number]): Column {
  return {
    id: `metadata:${key}`,
    label: capitalised(key.replaceAll('_', ' ').trim()),
    width: 92,
    unsent: !sent,
    read: ({ metadata }) => (Object.hasOwn(metadata, key) ? String(metadata[key]) : ''),
    parse: (text) => ({ metadata: { [key]: text } }),
  };
}
