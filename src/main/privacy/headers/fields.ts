/** The allow-list: all that a header may pass on. Each field has so narrow a form that no free text fits it. */
import { findTextTags, FLAGS } from '../../reads/bam';
import { ModelFinder } from './basecall-model';

const codeOf = (letter: string): number => letter.charCodeAt(0);
const [SPACE, COLON, UNDERSCORE, ZERO] = [codeOf(' '), codeOf(':'), codeOf('_'), codeOf('0')];
const [RG, RX] = [Buffer.from('RG').readUInt16LE(), Buffer.from('RX').readUInt16LE()];

export const MODEL_FIELD = 'basecall_model_version_id=';
/** A shorter run of A, C, G, T and N could be a person's name, such as ANNA or AGATA. */
const SHORTEST_UMI = 6;
export const LONGEST_UMI = 64;

/**
 * How Illumina's serial numbers start. A coded name keeps this prefix, since fastp tells the instrument by
 * it. It needs all three letters of NDX (NextSeq 550Dx).
 */
const INSTRUMENTS = [
  ...'NDX NB NS NA FS MN SH SL VH VL LH HW ST SN'.split(' '),
  ...Array.from('ACDEJKM').flatMap((letter) => Array.from('0123456789', (digit) => letter + digit)),
];
const OTHER_INSTRUMENT = 'XX';

const isDigit = (byte = 0): boolean => byte >= ZERO && byte <= ZERO + 9;
const lettersOf = (letters: string) =>
  Uint8Array.from({ length: 256 }, (_, byte) => Number(letters.includes(String.fromCharCode(byte))));
const UMI_BASES = lettersOf('ACGTN');
/** Between a UMI's halves; BCL Convert puts an r before one that it reversed. */
const UMI_MARKS = lettersOf('+-r');

function startsWith(bytes: Buffer, at: number, end: number, text: string): boolean {
  if (at + text.length > end) return false;
  for (let index = 0; index < text.length; index++)
    if (bytes[at + index] !== text.charCodeAt(index)) return false;
  return true;
}

function fieldEnd(bytes: Buffer, start: number, end: number): number {
  let at = start;
  while (at < end && (bytes[at] ?? 0) > SPACE) at++;
  return at;
}

function isUmi(bytes: Buffer, start: number, end: number): boolean {
  if (end - start > LONGEST_UMI) return false;
  let bases = 0;
  for (let at = start; at < end; at++) {
    const byte = bytes[at] ?? 0;
    if (UMI_BASES[byte]) bases++;
    else if (!UMI_MARKS[byte]) return false;
    // An r inside a half would let names be spelt.
    else if (byte === codeOf('r') && at > start && UMI_BASES[bytes[at - 1] ?? 0]) return false;
  }
  return bases >= SHORTEST_UMI;
}

/** Whether it starts as instrument:run:flowcell:lane:tile:x:y does. */
function isIlluminaName(bytes: Buffer, start: number, end: number): boolean {
  let colons = 0;
  for (let at = start; at < end; at++) {
    if (bytes[at] !== COLON) {
      if (colons !== 0 && colons !== 2 && !isDigit(bytes[at])) return false;
    } else if (++colons === 6) return isDigit(bytes[at + 1]);
  }
  return false;
}

/** 1 or 2, from a mark after the id or from Illumina's comment; 0 if there is neither. */
export function mateInHeader(bytes: Buffer, idEnd: number, end: number): number {
  const nameEnd = fieldEnd(bytes, idEnd, end);
  const hasComment = startsWith(bytes, nameEnd + 2, end, ':N:') || startsWith(bytes, nameEnd + 2, end, ':Y:');
  const mate = nameEnd > idEnd ? bytes[idEnd + 1] : hasComment ? bytes[nameEnd + 1] : 0;
  return mate === ZERO + 1 ? 1 : mate === ZERO + 2 ? 2 : 0;
}

export function mateInFlags(flags: number): number {
  if ((flags & FLAGS.paired) === 0) return 0;
  const ends = flags & (FLAGS.first | FLAGS.last);
  return ends === FLAGS.first ? 1 : ends === FLAGS.last ? 2 : 0;
}

/** One read's fields, overwritten by the next. A span is of the bytes that were read, and empty if there is none. */
export class HeaderFields {
  /** Empty unless the read's name is shaped as Illumina's. */
  instrument = '';
  model = '';
  /** A UMI that ends the name, with the character before it. */
  readonly nameUmi = { start: 0, end: 0 };
  readonly tagUmi = { start: 0, end: 0 };
  /** Offsets of the values of the model field and the read group; 0 if absent. */
  private modelField = 0;
  private group = 0;
  private readonly models: ModelFinder;

  constructor(groupModels: ReadonlyMap<string, string>) {
    this.models = new ModelFinder(groupModels);
  }

  readName(bytes: Buffer, start: number, idEnd: number): void {
    this.instrument = isIlluminaName(bytes, start, idEnd) ? instrumentAt(bytes, start, idEnd) : '';
    let mark = idEnd - 1;
    while (mark > start && bytes[mark] !== COLON && bytes[mark] !== UNDERSCORE) mark--;
    this.nameUmi.start = mark > start && isUmi(bytes, mark + 1, idEnd) ? mark : idEnd;
    this.nameUmi.end = idEnd;
  }

  /** The rest of a FASTQ header. */
  readComment(bytes: Buffer, view: DataView, idEnd: number, end: number): void {
    this.forget();
    for (let at = fieldEnd(bytes, idEnd, end) + 1; at < end; at = fieldEnd(bytes, at, end) + 1) {
      if (startsWith(bytes, at + 2, end, ':Z:')) this.samTag(view, at, at + 5);
      else if (startsWith(bytes, at, end, MODEL_FIELD)) this.modelField = at + MODEL_FIELD.length;
    }
    this.validate(bytes, end);
  }

  readBamTags(bytes: Buffer, view: DataView, start: number, end: number): void {
    this.forget();
    findTextTags(view, start, end, this);
    this.validate(bytes, end);
  }

  samTag(view: DataView, name: number, value: number): void {
    const tag = view.getUint16(name, true);
    if (tag === RG) this.group = value;
    if (tag === RX) this.tagUmi.start = value;
  }

  private forget(): void {
    this.modelField = this.group = this.tagUmi.start = 0;
  }

  private validate(bytes: Buffer, end: number): void {
    const { tagUmi } = this;
    const model = this.modelField || this.group;
    this.model = this.models.find(bytes, model, model && fieldEnd(bytes, model, end));
    tagUmi.end = tagUmi.start && fieldEnd(bytes, tagUmi.start, end);
    if (!isUmi(bytes, tagUmi.start, tagUmi.end)) tagUmi.end = tagUmi.start;
  }
}

function instrumentAt(bytes: Buffer, start: number, end: number): string {
  for (const prefix of INSTRUMENTS) if (startsWith(bytes, start, end, prefix)) return prefix;
  return OTHER_INSTRUMENT;
}
