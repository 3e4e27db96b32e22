/** The rules that concern more than one file. */
import { formatCount, plural } from '../../shared/format';
import { errorProblem, type Problem } from '../../shared/problem';
import type { Difference } from './check-worker';
import type { Checker } from './checker';
import type { ReadsReport } from './report';

export type CheckedFile = { path: string; fingerprint: string; report: ReadsReport };

const MATES_NEXT_STEP =
  'Check that both are from the same sample and run, and copy them from the sequencer again.';

function matesAgree(a: ReadsReport, b: ReadsReport): boolean {
  if (!a.whole || !b.whole) return a.firstId === b.firstId;
  return a.whole.reads === b.whole.reads && a.whole.idsDigest === b.whole.idsDigest;
}

/** For two files that each passed. Only when they disagree are they read again, to name the record. */
export async function matesProblem(
  checker: Checker,
  first: CheckedFile,
  second: CheckedFile,
  signal?: AbortSignal,
): Promise<Problem | null> {
  if (matesAgree(first.report, second.report)) return null;
  // The disagreement stands even if they can no longer be read.
  const difference = await checker.firstDifference(first.path, second.path, signal).catch(() => null);
  signal?.throwIfAborted();
  const causes: string[] = [];
  const [a, b] = [first.report.whole, second.report.whole];
  if (a && b && a.reads !== b.reads)
    causes.push(`the first has ${plural(a.reads, 'read')} and the second has ${formatCount(b.reads)}`);
  if (difference) causes.push(describeDifference(difference));
  return matesDiffer(first.path, second.path, causes.join('; ') || 'their reads have different names');
}

export function describeDifference({ record, ids }: Difference): string {
  const [one, other] = ids.map((id) => (id === null ? 'missing' : `"${id}"`));
  return `record ${formatCount(record)} is ${String(one)} in the first and ${String(other)} in the second`;
}

export function matesDiffer(first: string, second: string, cause: string): Problem {
  return errorProblem(
    'mates-differ',
    `${first} and ${second} do not match as mates: ${cause}. ${MATES_NEXT_STEP}`,
    second,
  );
}

/** The same reads in other bytes. Identical files are known by their fingerprints, without being read. */
export function repeatProblems(files: Iterable<CheckedFile>): Problem[] {
  const firsts = new Map<string, CheckedFile>();
  const problems: Problem[] = [];
  for (const file of files) {
    const { whole } = file.report;
    if (!whole || whole.reads === 0) continue;
    const first = firsts.get(whole.readsDigest);
    if (!first) firsts.set(whole.readsDigest, file);
    else if (first.fingerprint !== file.fingerprint && first.report.whole?.idsDigest === whole.idsDigest) {
      const message = `${file.path} holds the same reads as ${first.path}. Leave one of them out.`;
      problems.push(errorProblem('same-reads', message, file.path));
    }
  }
  return problems;
}

/** For a file that another is to be joined on to. */
export function joinProblem({ path, report }: CheckedFile): Problem | null {
  if (!report.endsInBlankLines) return null;
  return errorProblem(
    'cannot-join',
    `${path} ends in blank lines, which would be in the middle of the joined file. Remove them, or send the files without joining.`,
    path,
  );
}
