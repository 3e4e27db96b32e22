/** What the cells of one row mean. */
import { roleOf } from '../../../shared/draft-sample';
import { MOLECULE_TYPE_LABELS, parseChoice, SAMPLE_TYPE_LABELS } from '../../../shared/labels';
import type { Sheet, SheetRow } from '../../../shared/sheet';
import type { Meaning } from '../../../shared/sheet-mapping';
import { dualBarcode, standardBarcode } from './barcodes';
import { READS_FILE, type Role } from './columns';
import { quoted } from './messages';
import { commonWordOf, NO, NOT_GIVEN, type Vocabulary, WORDED, type Worded, wordOf, YES } from './vocabulary';

export type Cell = { heading: string; text: string };
export type Cells = Partial<Record<Role, Cell>>;

/** Where a row's faults, and the words that only its lab knows, are noted. */
export interface Notes {
  complain: (code: string, text: string) => void;
  notUnderstood: (cell: Cell, advice: string) => void;
  labWord: (cell: Cell, column: Worded) => void;
}

const OTHER_BARCODE = /^(?=.*\d)[\w .+/-]+$|^[ACGTN+-]{6,}$/i;
/** A formula that failed, or a long number whose digits a spreadsheet threw away. */
const MANGLED = /^(#(N\/A|REF!|VALUE!|NAME\?|DIV\/0!|NUM!|NULL!|SPILL!)|\d([.,]\d+)?E\+\d+)$/;

const MAP_IT = 'Say what is meant, with Columns… in the window or with --value, or write';
const ADVICE: Record<Worded, string> = {
  type: `${MAP_IT} test_sample, negative_control, no_template_control or positive_control.`,
  sample_type: `${MAP_IT} one of: ${Object.values(SAMPLE_TYPE_LABELS).join('; ')}.`,
  molecule_type: `${MAP_IT} DNA, RNA or TNA.`,
  negative_control: 'Write yes or no.',
  positive_control: 'Write yes or no.',
};

export function valuesOf(
  kind: Sheet['kind'],
  cells: Cells,
  vocabulary: Vocabulary,
  notes: Notes,
): Omit<SheetRow, 'row' | 'metadata'> {
  const read = <Value>(role: Role, parse: (text: string) => Value | null | undefined, advice: string) => {
    const cell = cells[role];
    const value = cell ? parse(cell.text) : null;
    if (cell && value === undefined) notes.notUnderstood(cell, advice);
    return value ?? null;
  };
  const plain = (role: Role) =>
    read(
      role,
      (text) => (MANGLED.test(text) || text.includes('\n') ? undefined : text),
      'Format the cell as text and type it again, on one line.',
    );

  const single = read(
    'barcode',
    (text) => (NOT_GIVEN.test(text) ? null : barcodeOf(kind, text.normalize('NFKC'))),
    'Write a barcode such as barcode01.',
  );
  const dual = dualBarcode(cells.internal?.text ?? '', cells.external?.text ?? '');
  if (dual === null && (cells.internal ?? cells.external)) {
    notes.complain(
      'sheet-unknown-value',
      'a dual barcode needs both of its parts, such as internal01 and external01. Fill in both.',
    );
  }

  const id = plain('id');
  const files = filesOf(cells, notes);
  return {
    name: plain('sample') ?? id,
    id,
    barcode: dual ?? single,
    alias: plain('alias'),
    flowCell: plain('flow_cell_id'),
    position: plain('position_id'),
    project: plain('project'),
    lab: plain('lab'),
    ...kindOf(kind, cells, vocabulary, notes),
    ...(files.length > 0 && { files }),
  };
}

type Kind = Pick<SheetRow, 'negativeControl' | 'positiveControl' | 'sampleType' | 'moleculeType'>;

/** Labs write NTC where the specimen's type goes, and CSF under "Type", so any of these columns may say either. */
function kindOf(kind: Sheet['kind'], cells: Cells, vocabulary: Vocabulary, notes: Notes): Kind {
  const said: (Meaning & { heading: string; negative?: boolean; positive?: boolean })[] = [];
  for (const column of WORDED) {
    const cell = cells[column];
    if (!cell) continue;
    const { heading } = cell;
    const text = cell.text.normalize('NFKC');
    if (column.endsWith('_control') && (YES.test(text) || NO.test(text))) {
      const isYes = YES.test(text);
      if (column === 'negative_control')
        said.push({ heading, negative: isYes, ...(isYes && { positive: false }) });
      else said.push({ heading, positive: isYes, ...(isYes && { negative: false }) });
      continue;
    }
    const implied = impliedBy(kind, column, text, cells);
    const meaning = wordOf(text, column, vocabulary) ?? implied;
    if (!implied && !commonWordOf(text, column)) notes.labWord(cell, column);
    if (!meaning) notes.notUnderstood(cell, ADVICE[column]);
    const { role } = meaning ?? {};
    const flags = role && { negative: role === 'negative-control', positive: role === 'positive-control' };
    said.push({ heading, ...meaning, ...flags });
  }

  const agreed = <Key extends 'negative' | 'positive' | 'sampleType' | 'moleculeType'>(key: Key) => {
    const [first, ...others] = said.filter((saying) => saying[key] !== undefined);
    const rival = others.find((other) => other[key] !== first?.[key]);
    return { value: first?.[key], headings: first && rival && [rival.heading, first.heading].map(quoted) };
  };
  const [negative, positive] = [agreed('negative'), agreed('positive')];
  const [sampleType, moleculeType] = [agreed('sampleType'), agreed('moleculeType')];
  const controls = (negative.headings ?? positive.headings)?.join(' and ');
  const types = (sampleType.headings ?? moleculeType.headings)?.join(' and ');
  if (controls)
    notes.complain(
      'sheet-control-conflict',
      `${controls} disagree on whether this is a control. Correct one of them.`,
    );
  if (types) notes.complain('sheet-type-conflict', `${types} give different types. Correct one of them.`);
  return {
    negativeControl: negative.value ?? null,
    ...(positive.value !== undefined && !negative.value && { positiveControl: positive.value }),
    sampleType: sampleType.value ?? null,
    moleculeType: moleculeType.value ?? null,
  };
}

/** A word that means something only beside the rest of its sheet. */
function impliedBy(kind: Sheet['kind'], column: Worded, text: string, cells: Cells): Meaning | undefined {
  // Some of Illumina's own workflows write DNA or RNA under Sample_Type.
  if (kind === 'illumina' && column === 'sample_type') {
    const moleculeType = parseChoice(MOLECULE_TYPE_LABELS, text);
    return moleculeType && { moleculeType };
  }
  // "Control" does not say which kind, but the name may.
  if (!(column === 'type' && YES.test(text)) && !/^(control|ctrl)$/i.test(text)) return undefined;
  const role = roleOf({ negativeControl: null, name: (cells.alias ?? cells.sample ?? cells.id)?.text ?? '' });
  return role === 'sample' ? undefined : { role };
}

function filesOf(cells: Cells, notes: Notes): NonNullable<SheetRow['files']> {
  const [firsts = [], seconds = []] = [cells.fastq_1, cells.fastq_2].map((cell) => {
    if (!cell || NOT_GIVEN.test(cell.text)) return [];
    const several = cell.text.split(/\s*[;,|\n]\s*/).filter(Boolean);
    return several.every((path) => READS_FILE.test(path)) ? several : [cell.text];
  });
  if (seconds.length > 0 && seconds.length !== firsts.length)
    notes.complain('sheet-unpaired-file', 'a second file needs a first beside it. Fill in both columns.');
  return firsts.map((first, at) => ({ first, second: seconds[at] ?? null }));
}

/** A lab's table may hold another maker's barcode, or an index. */
function barcodeOf(kind: Sheet['kind'], text: string): string | undefined {
  const isOther = kind !== 'minknow' && OTHER_BARCODE.test(text) && !/^barcode/i.test(text);
  return standardBarcode(text) ?? (isOther && !MANGLED.test(text) ? text : undefined);
}
