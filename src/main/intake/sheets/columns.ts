/** What the headings of a sheet mean. Each is spelt as `keyOf` gives it. */
import type { Sheet } from '../../../shared/sheet';
import { type Field, keyOf } from '../../../shared/sheet-mapping';
import { standardBarcode } from './barcodes';
import { filledCells, type Line } from './grid';
import { type Vocabulary, wordOf } from './vocabulary';

/** The fields that a lab can name, and those that only an instrument's sheet has. */
export type Role = Field | 'id' | 'project' | 'internal' | 'external';

export interface Column {
  heading: string;
  role: Role;
  /**
   * What gave the role: the instrument's format (`fixed`), the lab's mapping (`mapped`), a heading from the
   * manual (`named`), or one that many labs use (`common`).
   */
  by: 'fixed' | 'mapped' | 'named' | 'common' | 'nothing';
}

const words = (text: string): string[] => text.trim().split(/\s+/);
const named = (...fields: Field[]): [string, Role][] => fields.map((field) => [keyOf(field), field]);

const OPTIONAL = named(
  'alias',
  'negative_control',
  'positive_control',
  'type',
  'sample_type',
  'molecule_type',
  'lab',
);
const TABLE = [...OPTIONAL, ...named('sample', 'barcode')];
const ignored = (text: string): [string, Role][] => words(text).map((key) => [key, 'ignore']);

const NAMED: Record<Sheet['kind'], ReadonlyMap<string, Role>> = {
  table: new Map(TABLE),
  minknow: new Map([
    ...TABLE,
    ...named('flow_cell_id', 'position_id'),
    ['internalbarcode', 'internal'],
    ['externalbarcode', 'external'],
    ...ignored('protocolrunid sampleid experimentid flowcellproductcode kit'),
  ]),
  illumina: new Map([
    ...OPTIONAL,
    ['sampleid', 'id'],
    ['samplename', 'sample'],
    ['sampleproject', 'project'],
    ...ignored(`lane index index1 index2 i7indexid i5indexid indexid indexplate indexplatewell sampleplate
      samplewell description sampledescription manifest genomefolder referencegenome projectname libraryname
      libraryprepkitname libraryprepkiturn indexadapterkitname indexadapterkiturn overridecycles
      barcodemismatchesindex1 barcodemismatchesindex2 adapterread1 adapterread2 adapterbehavior
      adapterstringency pairid`),
  ]),
};

/** Headings that only MinKNOW uses. */
export const MINKNOW_MARKS = words('flowcellid positionid internalbarcode flowcellproductcode');
const MINKNOW_RUN = words('protocolrunid experimentid flowcellproductcode');
/**
 * Headings of an instrument's sheet that a mapping cannot change. A mapping is written for the lab's
 * worksheet, which may use the same heading for something else.
 */
const FIXED = words(`sampleid samplename sampleproject barcode internalbarcode externalbarcode alias type
  flowcellid positionid`);

const numbered = (...stems: string[]): string[] =>
  stems.flatMap((stem) => words('id no number nr num code').map((ending) => stem + ending));

/**
 * Headings for the sample's name, the likeliest first. That name is sent to the service, so none may suggest
 * a patient's name, record number or birth date, as a bare "Name" or "ID" could.
 */
const NAMES = [
  ...numbered('sample', 'specimen', 'accession'),
  'accession',
  ...numbered('labsample', 'labaccession', 'lims'),
  ...words('labno labnumber laboratorynumber samplename specimenname biosample biosamplename'),
  ...numbered('isolate', 'library'),
];

export const READS_FILE = /\.(f(ast)?q(\.gz)?|bam)$/i;

type Evidence = (cell: string, vocabulary: Vocabulary) => boolean;
const isFile: Evidence = (cell) => READS_FILE.test(cell);
const mateHeadings = (mate: string, direction: string): string[] => [
  ...words('fastq fq r read reads file fastqr fastqfile shortreads').map((stem) => stem + mate),
  ...[`r${mate}file`, `r${mate}fastq`, `read${mate}file`, direction, `file${direction}`],
  ...words('file read reads fastq absolutefilepath').map((ending) => direction + ending),
];

/** A heading with `shownBy` has other meanings too, so it counts only if a cell bears it out. */
const COMMON: { role: Field; keys: string[]; shownBy?: Evidence; unless?: Role }[] = [
  { role: 'sample', keys: NAMES },
  {
    role: 'barcode',
    keys: [...numbered('barcode'), ...words('barcodename nativebarcode ontbarcode')],
    shownBy: (cell) => standardBarcode(cell)?.startsWith('barcode') ?? false,
  },
  { role: 'sample_type', keys: words('specimentype typeofspecimen typeofsample') },
  {
    role: 'sample_type',
    keys: words('specimen specimensource samplesource material samplematerial specimenmaterial'),
    shownBy: (cell, vocabulary) => wordOf(cell, 'sample_type', vocabulary)?.sampleType !== undefined,
  },
  {
    role: 'molecule_type',
    keys: words('molecule nucleicacid nucleicacidtype'),
    shownBy: (cell, vocabulary) => wordOf(cell, 'molecule_type', vocabulary)?.moleculeType !== undefined,
  },
  { role: 'type', keys: words('controltype control controls'), unless: 'negative_control' },
  {
    role: 'type',
    keys: words('role samplerole'),
    shownBy: (cell, vocabulary) => wordOf(cell, 'type', vocabulary)?.role !== undefined,
    unless: 'negative_control',
  },
  { role: 'flow_cell_id', keys: words('flowcell flowcellno flowcellnumber') },
  {
    role: 'fastq_1',
    keys: [
      ...mateHeadings('1', 'forward'),
      ...words(`fastq fastqs fastqfile fastqfiles fastqpath file files filename filenames filepath path reads
        bam longreads absolutefilepath`),
    ],
    shownBy: isFile,
  },
  { role: 'fastq_2', keys: mateHeadings('2', 'reverse'), shownBy: isFile },
];

const KNOWN = new Set([
  ...Object.values(NAMED).flatMap((roles) => [...roles.keys()]),
  ...COMMON.flatMap(({ keys, shownBy }) => (shownBy ? [] : keys)),
]);
const MARKS = new Set(['sample', 'barcode', ...MINKNOW_MARKS, ...NAMES]);

/** A mapping outranks the manual's headings, and those the common ones. The columns' order never decides. */
export function columnsOf(kind: Sheet['kind'], header: Line, body: Line[], vocabulary: Vocabulary): Column[] {
  const isInstruments = kind === 'illumina' || (kind === 'minknow' && hasHeading(header, MINKNOW_RUN));
  const columns = header.cells.map((text): Column => {
    const [heading, key] = [text.replace(/\s+/g, ' '), keyOf(text)];
    const [role, mapped] = [NAMED[kind].get(key), vocabulary.fields.get(key)];
    const isFixed = isInstruments && FIXED.includes(key);
    // MinKNOW's `sample_id` is the library's, but a lab may have put its specimens there.
    const isFree = role === 'ignore' && hasHeading(header, ['barcode']) && !hasHeading(header, ['alias']);
    if (role && isFixed && !isFree) return { heading, role, by: 'fixed' };
    const isMoot = isInstruments && role === 'ignore' && mapped === 'metadata';
    if (mapped && !isMoot)
      return { heading, role: isInstruments && mapped === 'sample' ? 'alias' : mapped, by: 'mapped' };
    return role ? { heading, role, by: 'named' } : { heading, role: 'metadata', by: 'nothing' };
  });
  const taken = new Set<Role>(
    columns.flatMap(({ role, by }) => (by === 'mapped' && role !== 'ignore' ? role : [])),
  );
  for (const column of columns)
    if (column.by !== 'mapped' && taken.has(column.role)) column.role = 'metadata';

  const has = (wanted?: Role): boolean => columns.some(({ role }) => role === wanted);
  const cellsAt = (at: number): string[] => body.flatMap(({ cells }) => cells[at] || []);
  const keys = header.cells.map(keyOf);
  for (const { role, keys: common, shownBy, unless } of COMMON) {
    const isNamed = role === 'sample' && (kind === 'illumina' || (has('alias') && has('barcode')));
    if (has(role) || has(unless) || isNamed || (role === 'barcode' && kind === 'illumina')) continue;
    const at = common
      .map((key) => keys.indexOf(key))
      .filter((index) => {
        const { by, role: own } = columns[index] ?? {};
        if (role === 'sample' && by === 'named' && own === 'ignore')
          return has('barcode') && variesInFlowCell(index, columns, body);
        return by === 'nothing' && (!shownBy || cellsAt(index).some((cell) => shownBy(cell, vocabulary)));
      });
    const column = columns[at.find((index) => cellsAt(index).length > 0) ?? at[0] ?? -1];
    if (column) Object.assign(column, { role, by: 'common' });
  }
  return columns;
}

function variesInFlowCell(at: number, columns: Column[], body: Line[]): boolean {
  const place = ({ cells }: Line): string =>
    cells.filter((_, index) => ['flow_cell_id', 'position_id'].includes(columns[index]?.role ?? '')).join();
  const filled = body.filter(({ cells }) => cells[at]);
  return (
    new Set(filled.map((line) => place(line) + (line.cells[at] ?? ''))).size > new Set(filled.map(place)).size
  );
}

/** A column with this heading would not be read as metadata. */
export function isReserved(heading: string): boolean {
  const key = keyOf(heading);
  return NAMED.table.has(key) || MINKNOW_MARKS.includes(key);
}

/** How much a line looks like a header: by its known headings, then by having more than a title's one cell. */
export function headerScore(line: Line, mapped?: Vocabulary['fields']): number {
  const cells = filledCells(line);
  const known = new Set(cells.map(keyOf).filter((key) => KNOWN.has(key) || mapped?.has(key))).size;
  return known === 0 ? 0 : known * 2 + (cells.length > 1 ? 1 : 0);
}

/** It has a heading by which rows could find their reads. */
export function findsSamples({ cells }: Line, { fields }: Vocabulary): boolean {
  return cells
    .map(keyOf)
    .some((key) => MARKS.has(key) || ['sample', 'barcode', 'alias'].includes(fields.get(key) ?? ''));
}

export function hasHeading({ cells }: Line, keys: string[]): boolean {
  return cells.some((cell) => keys.includes(keyOf(cell)));
}

/** The first of the best-scoring items. */
export function bestOf<Item>(items: Item[], score: (item: Item) => number): Item | undefined {
  const scores = items.map(score);
  return items[scores.indexOf(Math.max(...scores))];
}
