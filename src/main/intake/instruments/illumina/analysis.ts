/** Which of a run's analyses counts, and whether it has ended. */
import { basename, join } from 'node:path';
import { z } from 'zod';
import { nameOf } from '../../names';
import {
  allOf,
  awaitingFiles,
  awaitingListed,
  awaitingMarker,
  finished,
  halfWritten,
  NO_MARKER,
  type Ending,
} from '../ending';
import { filesUnder, isFile, jsonOf, modifiedAt, namesIn, textAt, textOf, xmlOf } from '../run-files';

export const ALIGNMENT = /^Alignment_(\d+)$/;
export const NUMBERED = /^\d+$/;
export const STAMPED = /^(\d{4})(\d\d)(\d\d)_(\d\d)(\d\d)(\d\d)$/;
export const RECORDS = /^(Thumbnail_Images|Images|InterOp|Config|Recipe|RTALogs|InstrumentAnalyticsLogs)$/;
const BCL_LANE = /^L00\d$/;
const NO_FASTQ_HERE = new RegExp(`${RECORDS.source}|${BCL_LANE.source}`);
const FASTQ = /\.f(ast)?q(\.gz|\.ora)?$/i;
const JOB_INFO = 'CompletedJobInfo.xml';
const COPY_COMPLETE = 'CopyComplete.txt';
/** Some shares keep times only to two seconds. */
const CLOCK_SLACK_MS = 2000;

const errorSummary = z.object({ result: z.string() });

/**
 * `inside` is the analysis's path below the run's folder. A requeue is an analysis that was run again, after
 * which the markers in the run's folder belong to the earlier one.
 */
export type Analysis = { kind: 'dragen' | 'run-manager'; inside: string[]; isRequeue: boolean };

export async function newestAnalysis(folder: string): Promise<Analysis | null> {
  const number = (await namesIn(join(folder, 'Analysis'))).findLast((name) => NUMBERED.test(name));
  if (number) return { kind: 'dragen', inside: ['Analysis', number], isRequeue: Number(number) > 1 };
  const alignment = (await namesIn(folder)).findLast((name) => ALIGNMENT.test(name));
  if (!alignment) return null;
  const stamps = (await namesIn(join(folder, alignment))).filter((name) => STAMPED.test(name));
  const isRequeue = alignment !== 'Alignment_1' || stamps.length > 1;
  return { kind: 'run-manager', inside: [alignment, ...stamps.slice(-1)], isRequeue };
}

export async function endingOf(folder: string): Promise<Ending> {
  const analysis = await newestAnalysis(folder);
  const files = await filesUnder(join(folder, ...(analysis?.inside ?? [])), 5, NO_FASTQ_HERE);
  const ending = !analysis
    ? await convertedEnding(folder, files)
    : analysis.kind === 'dragen'
      ? await dragenEnding(folder, analysis, files)
      : await runManagerEnding(folder, analysis);
  if (ending.state !== 'finished') return ending;

  const arrived = new Set(files.filter((path) => FASTQ.test(path)).map(nameOf));
  if (arrived.size === 0) return awaitingFiles('The analysis has ended, but no FASTQ file has arrived.');
  for (const list of files.filter((path) => basename(path) === 'fastq_list.csv')) {
    const cells = (await textOf(list))?.normalize('NFC').split(/[\r\n,"/\\]/) ?? [];
    // A lab may have unpacked ORA files since.
    const missing = cells.filter(
      (name) => FASTQ.test(name) && !arrived.has(name) && !arrived.has(name.replace(/ora$/, 'gz')),
    );
    if (missing.length > 0) return awaitingListed(basename(list), missing);
  }
  return ending;
}

async function dragenEnding(
  folder: string,
  { inside, isRequeue }: Analysis,
  files: string[],
): Promise<Ending> {
  const [own, shown] = [join(folder, ...inside), inside.join('/')];
  const errors = errorSummary.safeParse(await jsonOf(join(own, 'Data', 'Error_Summary.json')));
  if (errors.data?.result.toLowerCase() === 'error')
    return {
      state: 'failed',
      reason: `The instrument’s analysis failed; see ${shown}/Data/Error_Summary.json.`,
    };

  // Only the NextSeq 1000 and 2000 put their reads straight under Data.
  const isNextSeq = (await namesIn(join(own, 'Data'))).some((name) => /^(ora_)?fastq$/.test(name));
  const needed = isNextSeq ? [COPY_COMPLETE] : [COPY_COMPLETE, 'Data/Secondary_Analysis_Complete.txt'];
  const missing = needed.find((name) => !files.includes(join(own, name)));
  if (!missing) return finished(needed.map((name) => join(own, name)));

  const root = join(folder, COPY_COMPLETE);
  if (isNextSeq && !isRequeue && (await isFile(root))) {
    // The run's own CopyComplete.txt can be written before the analysis ends, so it counts only if no FASTQ
    // is newer.
    const latest = (await modifiedAt(root)) + CLOCK_SLACK_MS;
    const times = await Promise.all(files.filter((path) => FASTQ.test(path)).map(modifiedAt));
    if (times.every((time) => time <= latest)) return finished([root]);
  }
  return awaitingMarker(`${shown}/${missing}`);
}

async function runManagerEnding(folder: string, { inside, isRequeue }: Analysis): Promise<Ending> {
  const own = join(folder, ...inside, JOB_INFO);
  if (await isFile(own)) return jobEnding(own);
  const root = join(folder, JOB_INFO);
  if (!isRequeue) return jobEnding(root);
  const started = (inside[1] ?? '').replace(STAMPED, '$1-$2-$3T$4:$5:$6');
  const completed = textAt(await xmlOf(root), 'CompletionTime') ?? '';
  const isRewritten = started !== '' && /^\d{4}-/.test(completed) && completed > started;
  return isRewritten ? jobEnding(root) : awaitingMarker([...inside, JOB_INFO].join('/'));
}

async function jobEnding(marker: string): Promise<Ending> {
  if (!(await isFile(marker))) return awaitingMarker(JOB_INFO);
  const job = await xmlOf(marker);
  if (!job) return halfWritten(JOB_INFO, finished([marker]));
  if (textAt(job, 'Error', 2))
    return { state: 'failed', reason: `The instrument’s analysis failed; see ${JOB_INFO}.` };
  return finished([marker]);
}

/** MiSeq Reporter, BCL Convert or bcl2fastq, the last two in whichever folders were chosen for them. */
async function convertedEnding(folder: string, files: string[]): Promise<Ending> {
  const outputsWith = (...signs: string[]): string[] => [
    ...new Set(
      signs.flatMap((sign) =>
        files.filter((path) => path.endsWith(sign)).map((path) => join(path, '..', '..')),
      ),
    ),
  ];
  const complete = join('Logs', 'FastqComplete.txt');
  const converted = outputsWith(complete, join('Logs', 'Info.log'), join('Reports', 'fastq_list.csv'));
  if (converted.length > 0) {
    const markers = converted.map((output) => join(output, complete));
    const endings = markers.map((marker) =>
      files.includes(marker) ? finished([marker]) : awaitingMarker('Logs/FastqComplete.txt'),
    );
    return allOf(endings);
  }
  if (files.includes(join(folder, JOB_INFO))) return jobEnding(join(folder, JOB_INFO));
  if (outputsWith(join('Stats', 'Stats.json')).length > 0) return NO_MARKER;
  const reason = `No analysis has ended: there is no ${JOB_INFO}, Logs/FastqComplete.txt or Stats/Stats.json.`;
  return { state: 'waiting', reason, hasMarker: false };
}
