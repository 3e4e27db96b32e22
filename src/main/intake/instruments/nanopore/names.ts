/** What MinKNOW, Guppy and Dorado say in file names and read headers. */
import { basename, dirname } from 'node:path';
import { sameAsLast } from '../../../support/collections';
import { realId } from '../ids';
import type { Reads } from '../instrument';

export const PASS_OR_FAIL = /^(?:(fastq|bam)_)?(pass|fail)(?:_(?:simplex|duplex))?$/i;
export const BARCODE = /^barcode\d{2,4}$/i;
export const RUN_FOLDER = /^(\d{8})_\d{4}_((?:P2S_)?[^_]+)_(.+)_([0-9a-f]{8})$/;
/** The files that MinKNOW leaves beside its reads. */
export const RECORDS =
  /^(final_summary|sequencing_summary|barcode_alignment|throughput|pore_activity|duty_time|mux_scan_data|drift_correction|output_hash)/;

/** With duplex basecalling, MinKNOW gives each kind of read folders of its own. */
export const withoutStrands = (folder: string): string =>
  folder.replace(/(?<=pass|fail|barcode\d+)_(simplex|duplex)$/, '');

const isDuplexFolder = sameAsLast((folder) =>
  [folder, dirname(folder)].some((own) => /(pass|fail|barcode\d+)_duplex$/.test(basename(own))),
);

export function isDuplex({ folder, stem }: Reads): boolean {
  return isDuplexFolder(folder) || /_(pass|fail)_duplex_/.test(stem);
}

/** In any of the ways in which demultiplexers write one. */
export function hasBarcodeInName(name: string): boolean {
  return /(^|[^a-z])(barcode|bc|nb|rb|bp)[_-]?\d+/i.test(name);
}

export function isUnclassified({ headers }: Reads): boolean {
  return (
    headers.length > 0 && headers.every((header) => /\s(barcode=|(BC|SM):Z:)unclassified\b/.test(header))
  );
}

export type BatchName = {
  flowCell: string | null;
  failed: boolean;
  /** A barcode or its alias. */
  label: string | null;
  /** Its ids as they are written, placeholders too. */
  ids: string;
  /** The first eight digits of the protocol's id. */
  protocol: string | null;
  /** The first eight digits of the acquisition's id. Null after `dorado demux`, which does not know it. */
  acquisition: string | null;
  /** What tells its run from others: the acquisition, else the protocol. */
  run: string | null;
  batch: number;
};

const BATCH_NAMES = [
  /^(?<flowCell>.+?)_(?<verdict>pass|fail)(?:_(?:simplex|duplex))?_(?:(?<label>.*?)_)??(?:(?<protocol>[0-9a-f]{8})_)?(?<run>[0-9a-f]{8})_(?<batch>\d+)$/,
  /^(?:fastq|bam)_runid_(?<run>[0-9a-f]{8})[0-9a-f-]*_(?<batch>\d+)(?:_\d+)?$/,
  /^(?<flowCell>[^_]+)_(?:(?<label>.+)_)?(?<run>[0-9a-f]{8})[0-9a-f]{32}_(?<batch>\d+)$/,
  /^(?<flowCell>[A-Z]{3}\d+)_(?:(?<label>.+)_)?(?<protocol>[0-9a-f]{8})_(?<run>[0-9a-f]{8})_(?<batch>\d+)$/,
];

const given = (text: string | undefined): string | null => (text === undefined || text === '' ? null : text);

const NUMBER = /^\d+$/;
const firstOfSeries = sameAsLast((start) => parse(`${start}0`));

export function batchName(stem: string): BatchName | null {
  const end = stem.lastIndexOf('_') + 1;
  // Guppy puts another number after the batch's.
  if (stem.includes('_runid_') || !NUMBER.test(stem.slice(end))) return parse(stem);
  const first = firstOfSeries(stem.slice(0, end));
  return first && { ...first, batch: Number(stem.slice(end)) };
}

function parse(stem: string): BatchName | null {
  for (const pattern of BATCH_NAMES) {
    const found = pattern.exec(stem)?.groups;
    if (!found?.run) continue;
    const [protocol, acquisition] = [realId(found.protocol), realId(found.run)];
    return {
      flowCell: realId(found.flowCell),
      failed: found.verdict === 'fail',
      label: given(found.label),
      ids: found.protocol ? `${found.protocol} ${found.run}` : found.run,
      protocol,
      acquisition,
      run: acquisition ?? protocol,
      batch: Number(found.batch),
    };
  }
  return null;
}

/** MinKNOW's form of name, with ids that were shortened or replaced. The SRA's `SRR…_pass_1` is not one. */
export const RETOUCHED_BATCH =
  /^(?<series>[A-Z]{3}\d+_(?:pass|fail)_.+|.+_(?:pass|fail)_(?:barcode\d+|unclassified)(?:_.*)?)_(?<batch>\d+)$/;

/** Each fact as `key=value` in a header, as a SAM tag in a header, and in a BAM's own header. */
const FIELDS = {
  run: /(?:\srunid=|\sRG:Z:)([0-9a-f]{8})/,
  flowCell: /(?:\sflow_cell_id=|\sPU:Z:|\tPU:)([\w-]+)/,
  library: /\ssample_id=(\S+)|\tLB:(?:Z:)?([^\t\n]+)/,
  experiment: /\sprotocol_group_id=(\S+)/,
  started: /(?:\sstart_time=|\sst:Z:|\tDT:(?:Z:)?)(\S+)/,
  barcode: /(?:\sbarcode=|\sSM:Z:|\tSM:|\sBC:Z:\S*?|\sRG:Z:\S*?)(barcode\d+)/,
  model: /(dna_r\d+\.\d+(?:\.\d+)?|rna00\d)/,
};

export function headerField(
  { headers, bamHeader }: Pick<Reads, 'headers' | 'bamHeader'>,
  field: keyof typeof FIELDS,
): string | null {
  const found = FIELDS[field].exec(headers[0] ?? '') ?? FIELDS[field].exec(bamHeader ?? '');
  const value = found?.[1] ?? found?.[2] ?? null;
  return field === 'run' || field === 'flowCell' ? realId(value) : value;
}

/** A key of the header's run fields, for comparing files. Of the start time only the day is kept. */
export function runFieldsOf(reads: Pick<Reads, 'headers' | 'bamHeader'>): string {
  const fields = ['run', 'flowCell', 'library', 'experiment', 'barcode', 'model'] as const;
  return [
    ...fields.map((field) => headerField(reads, field)),
    headerField(reads, 'started')?.slice(0, 10),
  ].join(' ');
}

/** MinKNOW's stand-ins for a name that was left blank are no names. */
export function realName(name: string | null | undefined): string | null {
  return name && !/^no_(sample|sample_id|group)$/.test(name) ? name.normalize('NFC') : null;
}
