/** A sample whose reads carry several barcodes: a pool that was never split, or files of different specimens. */
import type { Draft } from '../../../shared/draft';
import { included, type DraftFile, type DraftSample } from '../../../shared/draft-sample';
import { firstFew, formatCount, plural } from '../../../shared/format';
import { errorProblem, warningProblem, type Problem } from '../../../shared/problem';
import { foldBarcodes, isIndex, type BarcodeCounts } from '../../reads/barcodes';
import { groupBy, sumOf } from '../../support/collections';

const POOLED_READS = 'pooled-reads';

/** Other barcodes may have this many reads: 2%, or 5% where that is still only a few. */
const straysAmong = (reads: number): number => Math.max(2, 0.02 * reads, Math.min(0.05 * reads, 100));
/** Two demultiplexers disagree on some reads, but not on most. */
const AGREED_SHARE = 0.8;
const NAMED = 5;
/** A barcode's own folder or file, or an alias's folder in MinKNOW's layout. */
const PLACE_OF_ONE =
  /(?<![a-z\d])(barcode|bc)\d+(?![a-z\d])[^\\/]*([\\/][^\\/]+)?$|(fastq|bam)_pass[\\/](?!unclassified)[^\\/]+[\\/][^\\/]+$/i;

type Counted = Pick<DraftFile, 'path' | 'mate' | 'measure'>;
type Mix = { counts: BarcodeCounts; reads: number; commonest: string; share: number };

export const isInPlaceOfOne = ({ path }: Counted): boolean => PLACE_OF_ONE.test(path);

const countsOf = ({ measure }: Counted): BarcodeCounts => Object.entries(measure?.evidence?.barcodes ?? {});

function totalsOf(files: readonly Counted[]): BarcodeCounts {
  const totals = new Map<string, number>();
  for (const { measure } of files) {
    const barcodes = measure?.evidence?.barcodes ?? {};
    for (const barcode of Object.keys(barcodes))
      totals.set(barcode, (totals.get(barcode) ?? 0) + (barcodes[barcode] ?? 0));
  }
  return [...totals];
}

/** Null where all but a few strays have one barcode, or none. */
export function mixOf(files: readonly Counted[]): Mix | null {
  const firsts = files.filter(({ mate }) => mate !== 2);
  const counts = foldBarcodes(totalsOf(firsts));
  const [commonest, own] = counts[0] ?? ['', 0];
  const others = sumOf(counts, ([, count]) => count) - own;
  const reads = sumOf(firsts, ({ measure }) => measure?.reads ?? 0);
  return others > straysAmong(reads) ? { counts, reads, commonest, share: own / (own + others) } : null;
}

export function poolProblems(draft: Draft): Problem[] {
  const samples = included(draft.samples).filter(({ files }) => mixOf(files));
  if (samples.length === 0) return [];
  const origins = new Map(
    draft.inputs.found.samples.flatMap((found) => found.files.map(({ path }) => [path, found] as const)),
  );
  // What a person or a sheet merged is one specimen by their word, so each part is judged alone.
  return samples.flatMap((sample) =>
    [...groupBy(sample.files, ({ path }) => origins.get(path))].flatMap(([found, files]) => {
      const mix = mixOf(files);
      return mix ? [problemOf(sample, files, mix, isNamed(draft, sample, found, mix))] : [];
    }),
  );
}

/** Illumina's converter gives one sample several indexes when its own sheet says so. */
function isNamed(draft: Draft, sample: DraftSample, found: DraftSample | undefined, mix: Mix): boolean {
  const own = draft.inputs.found.ownSheets.filter(({ kind }) => kind === 'illumina').map(({ path }) => path);
  const sheets = draft.sheets.filter(({ listed }) => listed?.includes(sample.id));
  if (sheets.length === 0) return sample.name !== found?.name;
  return !isIndex(mix.commonest) || sheets.some(({ path }) => !own.includes(path));
}

function problemOf({ name }: DraftSample, files: DraftFile[], mix: Mix, isGivenName: boolean): Problem {
  const isPlaced = files.every(isInPlaceOfOne);
  const isForeign = (file: DraftFile): boolean =>
    foldBarcodes([[mix.commonest, Infinity], ...countsOf(file).slice(0, 1)]).length > 1;
  const foreign = files.filter(isForeign).map(({ path }) => path);
  const pooled = files.find((file) => mixOf([file]))?.path;
  const path = pooled ?? foreign[0] ?? files[0]?.path ?? '';
  const counts = mix.counts.map(([barcode, reads]) => `${barcode} (${formatCount(reads)})`);
  const found = `${plural(mix.reads, 'read')} with several barcodes: ${firstFew(counts, NAMED)}`;

  if (isPlaced && foreign.length === 0 && mix.share >= AGREED_SHARE) {
    const message = `${name} has ${found}. If ${path} was demultiplexed a second time, the tags are only stale. Otherwise it mixes specimens: split it by barcode first.`;
    return warningProblem(POOLED_READS, message, path);
  }
  if (pooled === undefined && foreign.length > 0) {
    const message = `The files of ${name} hold ${found}. ${firstFew(foreign, NAMED)} may be of another specimen. Move each file to its own barcode’s folder, or split the sample.`;
    return (isGivenName ? errorProblem : warningProblem)(POOLED_READS, message, path);
  }
  const tool = isIndex(mix.commonest) ? 'BCL Convert and a sheet of the indexes' : '"dorado demux"';
  const pool = `${path} is a pool that was never split: ${name} has ${found}.`;
  const split = `Split it by barcode (demultiplex it), for example with ${tool}, and send the parts.`;
  return isGivenName || isPlaced
    ? errorProblem(POOLED_READS, `${pool} It cannot go as one specimen. ${split}`, path)
    : warningProblem(POOLED_READS, `${pool} They would be analysed as one sample. ${split}`, path);
}
