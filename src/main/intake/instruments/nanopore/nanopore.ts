import { basename, dirname, join } from 'node:path';
import { warningProblem } from '../../../../shared/problem';
import { sameAsLast } from '../../../support/collections';
import { nameOf } from '../../names';
import { REASONS } from '../../reasons';
import { isMarkedMate, placeAlone } from '../../find/plain-names';
import type { Instrument, Placement, Reads } from '../instrument';
import { chemistry } from './chemistry';
import { layout } from './layout';
import {
  BARCODE,
  batchName,
  headerField,
  PASS_OR_FAIL,
  realName,
  RETOUCHED_BATCH,
  withoutStrands,
  type BatchName,
} from './names';

const READ_ID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/;
const BARCODE_IN_NAME = /(?:^|[_.-])(barcode\d{2,4})(?=$|[_.-])/i;
/** As `dorado demux` names its files. */
const DEMULTIPLEXED = /^(?:[0-9a-f-]{36,40}_|[0-9a-f]{8}_(?=SQK|EXP))?(?:(?:SQK|EXP)-[\w-]+?_)?(.+)$/;

export const nanopore: Instrument = {
  label: 'Oxford Nanopore',
  platform: 'NANOPORE',
  wroteHeader: ({ headers: [header = ''], bamHeader }) =>
    READ_ID.test(header) || /\srunid=\S/.test(header) || /\tPL:ONT\b/i.test(bamHeader ?? ''),
  wroteName: ({ stem, folder }) =>
    batchName(stem) !== null ||
    RETOUCHED_BATCH.test(stem) ||
    (BARCODE.test(basename(folder)) && !isMarkedMate(stem)),
  runMark: (reads) => headerField(reads, 'run'),
  skipName(stem) {
    const name = batchName(stem);
    if (name?.failed) return REASONS.failed;
    if (!name && RETOUCHED_BATCH.test(stem)) {
      if (/_(pass|fail)_/.exec(stem)?.[1] === 'fail') return REASONS.failed;
      if (stem.includes('_pass_unclassified_')) return REASONS.unclassified;
    }
    return /(^|_)unclassified$/i.test(name ? (name.label ?? '') : stem) ? REASONS.unclassified : null;
  },
  place(reads, stems) {
    const name = batchName(reads.stem);
    return name ? placeBatch(reads, name) : placeRenamed(reads, stems);
  },
  chemistry,
  layout,
};

const batchFolder = sameAsLast((folder) => {
  const own = withoutStrands(nameOf(folder));
  const isSampleFolder = BARCODE.test(own) || PASS_OR_FAIL.test(basename(dirname(folder)));
  const verdictFolder = isSampleFolder ? dirname(folder) : folder;
  const verdict = basename(verdictFolder);
  // Failed reads that are put back join the reads that passed.
  const passed = PASS_OR_FAIL.test(verdict) ? verdict.replace(/fail/i, 'pass') : verdict;
  return {
    folder: join(dirname(verdictFolder), passed, isSampleFolder ? basename(folder) : ''),
    own: isSampleFolder ? own : null,
    isFailed: passed !== verdict,
  };
});

function placeBatch(reads: Reads, { label, flowCell, ids, run, batch }: BatchName): Placement {
  const { folder, own, isFailed } = batchFolder(reads.folder);
  const labels = [label, own].filter((text) => text !== null);
  const numbered = labels.find((text) => BARCODE.test(text))?.toLowerCase();
  const barcode = numbered ?? (labels.length > 0 ? headerField(reads, 'barcode') : null);
  const name = labels.find((text) => !BARCODE.test(text)) ?? barcode;
  return {
    folder,
    key: label ? `${label} ${ids}` : ids,
    name: name ?? realName(headerField(reads, 'library')) ?? flowCell ?? (run ? `run-${run}` : reads.stem),
    knownAs: labels,
    barcode,
    part: isFailed ? `failed ${reads.stem}` : reads.stem,
    batch,
  };
}

/** A name that a person, a script or `dorado demux` gave. */
function placeRenamed(reads: Reads, stems: ReadonlySet<string>): Placement {
  const { stem, path } = reads;
  const own = nameOf(reads.folder).toLowerCase();
  const inName = BARCODE_IN_NAME.exec(stem)?.[1]?.toLowerCase();
  const inHeader = headerField(reads, 'barcode');
  const [, base, number] = /^(.+)_(0|[1-9]\d*)$/.exec(stem) ?? [];
  const batch = base ? Number(number) : null;
  // Every run has a barcode01, and each is another specimen.
  const inRun = (key: string): string => [key, headerField(reads, 'run')].filter(Boolean).join(' ');
  if (BARCODE.test(own) && (inName ?? inHeader ?? own) === own)
    return { key: inRun(own), name: own, barcode: own, part: stem, batch };

  const barcode = inName ?? inHeader;
  const series = RETOUCHED_BATCH.exec(stem)?.groups?.series;
  // The folders in fastq_pass are MinKNOW's, one for each alias.
  const alias =
    /^(fastq|bam)_pass(_simplex)?$/.test(basename(dirname(reads.folder))) && !BARCODE.test(own)
      ? nameOf(reads.folder)
      : null;
  if (alias && !inName)
    return { key: inRun(`alias ${inHeader ?? ''}`), name: alias, barcode, part: stem, batch };
  if (series) return { key: `series ${series}`, name: alias ?? inName ?? series, barcode, part: stem, batch };
  // Batches count up from 0 without a gap; specimens that a person numbered seldom do.
  if (base && batch !== null && isSeries(base, Math.max(batch, 1), stems)) {
    const message = `${path} and the files numbered after it are taken as batches of one sample. Split it if they are different specimens.`;
    return {
      key: inRun(['batches', base, barcode].filter(Boolean).join(' ')),
      name: base,
      barcode,
      part: stem,
      batch,
      warning: batch === 0 && !inName ? warningProblem('batches-assumed', message, path) : undefined,
    };
  }
  return { ...placeAlone(stem), name: DEMULTIPLEXED.exec(stem)?.[1] ?? stem, knownAs: [stem], barcode };
}

const seriesLengths = new WeakMap<ReadonlySet<string>, Map<string, number>>();

function isSeries(base: string, last: number, stems: ReadonlySet<string>): boolean {
  const lengths = seriesLengths.get(stems) ?? new Map<string, number>();
  let length = lengths.get(base) ?? 0;
  while (stems.has(`${base}_${length}`)) length++;
  seriesLengths.set(stems, lengths.set(base, length));
  return last < length;
}
