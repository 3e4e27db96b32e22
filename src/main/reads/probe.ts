import type { ReadsFormat } from '../../shared/draft-sample';
import type { Problem } from '../../shared/problem';
import type { SourceFile } from '../../shared/source-file';
import { fileCause, systemCode } from '../support/errors';
import { mayBeLock } from '../support/locked-files';
import { formatOf } from './formats';
import type { Reader } from './reader';
import type { ReadsReport } from './report';
import { scan, type FirstRead } from './scan';
import { FINGERPRINT_BYTES, fingerprintOf } from './snapshot';

/** A first look at a file, from its start and its end. */
export type Probe =
  | {
      path: string;
      /** Why it cannot be read, in words that follow "because". */
      cause: string;
      mayBeLocked?: boolean;
    }
  | {
      path: string;
      file: SourceFile;
      /** By its extension. */
      format: ReadsFormat;
      /** It is sound but holds no reads. */
      empty: boolean;
      /** The first header lines without their @, or the first read names of a BAM. */
      headers: string[];
      firstReads: FirstRead[];
      bamHeader: string | null;
      problems: Problem[];
      /** Where this look was all that a quick check would do. */
      quick?: ReadsReport;
    };

const WHOLE_UP_TO = 2048;
/** A quick check reads a file this small to its end, as its head and tail are all of it. */
export const QUICK_WHOLE_UP_TO = 2 * FINGERPRINT_BYTES;

export function probeFile(reader: Reader, path: string): Probe {
  const format = formatOf(path);
  if (format === null) return { path, cause: 'it is not named as a FASTQ or BAM file' };
  try {
    const { size, mtimeMs, ctimeMs } = reader.open(path);
    const fingerprint = fingerprintOf(size, reader.file.head, reader.file.tail);
    const { report, headers, firstReads } = scan(reader, {
      path,
      format,
      depth: 'quick',
      wholeUpTo: WHOLE_UP_TO,
    });
    return {
      path,
      file: { path, size, mtimeMs, ctimeMs, fingerprint },
      format,
      empty: report.whole?.reads === 0,
      headers,
      firstReads,
      bamHeader: reader.parser.bamHeader,
      problems: report.problems,
      quick: size <= WHOLE_UP_TO || size > QUICK_WHOLE_UP_TO ? report : undefined,
    };
  } catch (error) {
    if (systemCode(error) === undefined) throw error;
    return { path, cause: fileCause(error), mayBeLocked: mayBeLock(error) };
  } finally {
    reader.close();
  }
}

/** Null when it cannot be read. */
export function snapshotFile({ file }: Reader, path: string): SourceFile | null {
  try {
    const { size, mtimeMs, ctimeMs } = file.open(path);
    return { path, size, mtimeMs, ctimeMs, fingerprint: fingerprintOf(size, file.head, file.tail) };
  } catch {
    return null;
  } finally {
    file.close();
  }
}
