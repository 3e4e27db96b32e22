import type { SourceFile } from '../../shared/source-file';
import { messageOf, systemCode } from '../support/errors';
import { Fault } from './fault';
import { namedFormat } from './formats';
import { probeFile, QUICK_WHOLE_UP_TO, snapshotFile, type Probe } from './probe';
import { Reader } from './reader';
import type { CheckDepth, ReadsReport } from './report';
import { scan } from './scan';
import { TallyCounter, type Tally } from './tally';

/** The tally is null for a file with a fault, and where none was asked for. */
export type Measured = { report: ReadsReport; tally: Tally | null };

/** The first record at which two files' ids differ. An id is null where its file has ended. */
export type Difference = { record: number; ids: [string | null, string | null] };

export type Tasks = {
  probe: { input: readonly string[]; output: Probe[] };
  snapshot: { input: readonly string[]; output: (SourceFile | null)[] };
  check: { input: { path: string; depth: CheckDepth; withTally: boolean }; output: Measured };
  compare: { input: [string, string]; output: Difference | null };
};
export type TaskName = keyof Tasks;
export type Task<N extends TaskName> = { name: N; input: Tasks[N]['input'] };
export type Answer<N extends TaskName> =
  { output: Tasks[N]['output'] } | { error: { message: string; code: string | undefined } };

export function checkFile(reader: Reader, { path, depth, withTally }: Tasks['check']['input']): Measured {
  try {
    reader.open(path);
    const counter = withTally ? new TallyCounter() : undefined;
    const format = namedFormat(path);
    const { report } = scan(reader, { path, format, depth, wholeUpTo: QUICK_WHOLE_UP_TO, counter });
    return { report, tally: counter && report.whole ? counter.finish() : null };
  } finally {
    reader.close();
  }
}

function firstDifference(a: Reader, b: Reader, [first, second]: [string, string]): Difference | null {
  try {
    a.open(first);
    b.open(second);
    a.begin(namedFormat(first));
    b.begin(namedFormat(second));
    a.read.keepsText = b.read.keepsText = true;
    for (let record = 1; ; record++) {
      const ids: Difference['ids'] = [a.next() ? a.read.id : null, b.next() ? b.read.id : null];
      if (ids[0] !== ids[1]) return { record, ids };
      if (ids[0] === null) return null;
    }
  } catch (error) {
    // Both passed their own checks, so one has changed since, or a quick check did not reach this far.
    if (error instanceof Fault) return null;
    throw error;
  } finally {
    a.close();
    b.close();
  }
}

const HANDLERS: { [N in TaskName]: (reader: Reader, input: Tasks[N]['input']) => Tasks[N]['output'] } = {
  probe: (reader, paths) => paths.map((path) => probeFile(reader, path)),
  snapshot: (reader, paths) => paths.map((path) => snapshotFile(reader, path)),
  check: checkFile,
  compare: (reader, paths) => firstDifference(reader, new Reader(), paths),
};

/** Its buffers serve every task of this thread. */
let threadReader: Reader | undefined;

export function answer<N extends TaskName>({ name, input }: Task<N>): Answer<N> {
  try {
    return { output: HANDLERS[name]((threadReader ??= new Reader()), input) };
  } catch (error) {
    // An error loses its code on the way between threads.
    return { error: { message: messageOf(error), code: systemCode(error) } };
  }
}
