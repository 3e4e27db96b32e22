import { basename, dirname, join } from 'node:path';
import { formatOf } from '../../../reads/formats';
import { groupBy, sumOf } from '../../../support/collections';
import { awaitingFiles, awaitingMarker, finished, halfWritten, NO_MARKER, type Ending } from '../ending';
import { realId } from '../ids';
import { filesUnder, modifiedAt, namesIn, textOf } from '../run-files';
import { isBatchFile } from './copies';
import { isDoradoOutput, isOneBatchEach } from './dorado';
import { RUN_FOLDER } from './names';
import { seriesUnder, type Series } from './series';

export const FINAL_SUMMARY = /^final_summary(?:_.+_([0-9a-f]{8})|_.+)?\.txt$/;
export const MARKER_NAME = 'final_summary_*.txt';
const OUTPUT = /^(fastq|bam)_(pass|fail)(_simplex|_duplex)?$/;
const LIVE_SIGNS = /^(final_summary|report_|sample_sheet_|pod5|fast5|other_reports$|sequencing_summary_)/;
const NO_READS_HERE = /^(pod5|fast5|tmp$|queued_reads$|intermediate$)/;
const NOT_COPIED = new RegExp(`${NO_READS_HERE.source}|^(pass|fail)$|basecall|dorado|guppy`, 'i');
/** A summary without its file counts is taken to be still being written until it is this old. */
const SETTLING_MS = 60_000;

type Summary = { path: string; run: string | null; values: Map<string, string>; isWhole: boolean };
/** `output` is the folder that MinKNOW puts them in, such as fastq_pass. */
type Batches = Series & { output: string };
/** What a folder holds, of however many runs. */
export type Contents = { folder: string; names: string[]; summaries: Summary[]; batches: Batches[] };

export async function contentsOf(folder: string): Promise<Contents> {
  const names = await namesIn(folder);
  const summaries = await Promise.all(
    names.filter((name) => FINAL_SUMMARY.test(name)).map((name) => readSummary(join(folder, name))),
  );
  return { folder, names, summaries, batches: await batchesIn(folder, names) };
}

export async function batchesIn(folder: string, names: readonly string[]): Promise<Batches[]> {
  const batches = await Promise.all(
    names
      .filter((name) => OUTPUT.test(name))
      .map(async (output) =>
        (await seriesUnder(join(folder, output), NO_READS_HERE))
          .filter(({ path }) => formatOf(path))
          .map((series) => ({ ...series, output })),
      ),
  );
  return batches.length > 0 ? batches.flat() : copiedBatches(folder);
}

async function copiedBatches(folder: string): Promise<Batches[]> {
  return (await seriesUnder(folder, NOT_COPIED))
    .filter(({ path }) => isBatchFile(basename(path)))
    .map((series) => ({
      ...series,
      output: `${formatOf(series.path) === 'bam' ? 'bam' : 'fastq'}_${series.name?.failed ? 'fail' : 'pass'}`,
    }));
}

async function readSummary(path: string): Promise<Summary> {
  const text = (await textOf(path)) ?? '';
  const values = new Map<string, string>();
  for (const [, key = '', value = ''] of text.matchAll(/^(\w+)=(.*)$/gm))
    if (value.trim()) values.set(key, value.trim());
  const promisesNoCounts = values.has('processing_stopped') && values.get('basecalling_enabled') === '0';
  const isWhole =
    values.has('fastq_files_in_fallback') ||
    (text.endsWith('\n') &&
      (values.has('fastq_files_in_final_dest') ||
        promisesNoCounts ||
        (values.size > 0 && Date.now() - (await modifiedAt(path)) > SETTLING_MS)));
  const run = FINAL_SUMMARY.exec(basename(path))?.[1] ?? values.get('acquisition_run_id')?.slice(0, 8);
  return { path, run: realId(run), values, isWhole };
}

/** The runs that MinKNOW wrote here: more than one where data is pooled. */
export function runsIn({ summaries, batches }: Pick<Contents, 'summaries' | 'batches'>): string[] {
  const runs = [...batches.map(({ name }) => name?.run), ...summaries.map(({ run }) => run)];
  return [...new Set(runs.filter((run) => typeof run === 'string'))].sort();
}

export function summaryOf({ summaries }: Contents, run: string | null): Summary | undefined {
  return summaries.find((summary) => summary.run === run) ?? summaries.find((one) => !run || !one.run);
}

export async function endingOf(contents: Contents, run: string | null): Promise<Ending> {
  const summary = summaryOf(contents, run);
  const batches = contents.batches.filter(({ name }) => !run || !name || name.run === run);
  if (!summary) return (await isFromBasecaller(contents)) ? NO_MARKER : awaitingMarker(MARKER_NAME);
  const ending = await countedEnding(contents, summary, batches);
  return summary.isWhole ? ending : halfWritten(basename(summary.path), ending);
}

async function countedEnding(
  contents: Contents,
  { path, values }: Summary,
  batches: readonly Batches[],
): Promise<Ending> {
  const count = (key: string): number => Number.parseInt(values.get(key) ?? '', 10) || 0;
  const promisedOf = (kind: string) =>
    count(`${kind}_files_in_final_dest`) + count(`${kind}_files_in_fallback`);
  const has = (kind: string): boolean => batches.some(({ output }) => output.startsWith(kind));
  const kind = promisedOf('fastq') > 0 || has('fastq') ? 'fastq' : 'bam';
  const promised = promisedOf(kind);
  const arrived = batches.filter(({ output }) => output.startsWith(kind));
  const arrivedCount = sumOf(arrived, ({ numbers }) => numbers.length);

  if (values.get('basecalling_enabled') === '0' || (promised === 0 && arrivedCount === 0)) {
    const calledLater = (await filesUnder(contents.folder, 6, NO_READS_HERE)).some((file) => formatOf(file));
    return calledLater
      ? NO_MARKER
      : awaitingFiles('The run has ended, but its signal is not yet basecalled.');
  }
  const shortfall = `Only ${arrivedCount} of the ${promised} files that the final summary counts have arrived.`;
  const stranded = count(`${kind}_files_in_fallback`);
  if (arrivedCount < promised) {
    if (stranded > 0)
      return awaitingFiles(
        `MinKNOW could not write ${stranded} of the run’s files here, and kept them in its fallback folder.`,
      );
    // The count includes failed reads, which some labs never copy.
    const hasFailed =
      contents.names.some((name) => name.startsWith(`${kind}_fail`) && OUTPUT.test(name)) ||
      has(`${kind}_fail`);
    if (hasFailed || arrivedCount === 0 || hasGaps(arrived)) return awaitingFiles(shortfall);
  }
  return finished([path], arrivedCount < promised ? shortfall : undefined);
}

function hasGaps(batches: readonly Batches[]): boolean {
  const series = groupBy(batches, ({ path, name }) => `${dirname(path)} ${name?.label ?? ''}`);
  return [...series.values()].some((files) => {
    const numbers = new Set(files.flatMap((own) => (own.name ? own.numbers : [])));
    return [...numbers].some((number) => number > 0 && !numbers.has(number - 1));
  });
}

/** Dorado copies MinKNOW's layout, so without a sign of Dorado it is safer to wait for a marker. */
async function isFromBasecaller({ folder, names, batches }: Contents): Promise<boolean> {
  if (names.some((name) => LIVE_SIGNS.test(name))) return false;
  if (names.includes('pass') || names.some((name) => name.startsWith('guppy_basecaller'))) return true;
  const showsDorado =
    names.includes('sequencing_summary.txt') || RUN_FOLDER.exec(basename(folder))?.[2] === '0';
  return showsDorado ? isOneBatchEach(batches) : isDoradoOutput(batches);
}
