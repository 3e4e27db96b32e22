import { dirname } from 'node:path';
import { firstFew, formatCount } from '../../shared/format';
import { Failure, fileCause, systemCode, type FailureKind } from '../support/errors';
import { isLocked, outlastLock } from '../support/locked-files';
import { readdir } from '../support/shares/disk';

export const SOURCE_CHANGED = 'source-changed';
export const SOURCE_UNREADABLE = 'source-unreadable';
/** The file is locked, or its folder or share is out of reach, which can mend itself. */
export const SOURCE_AWAY = 'source-away';

const LASTING = new Set(['ENOENT', 'EACCES', 'EPERM', 'EISDIR', 'ELOOP']);

const MOST_NAMED = 8;

/** A fault of these files. */
export class ContentFailure extends Failure {
  constructor(
    code: string,
    message: string,
    readonly paths: readonly string[],
    kind?: FailureKind,
  ) {
    super(code, message, kind);
  }
}

export function sourceChanged(path: string, others: readonly string[] = []): ContentFailure {
  const paths = [path, ...others];
  const message =
    others.length === 0
      ? `${path} changed after it was chosen, so no analysis was made. Make sure that it is complete and still the right specimen, then retry to send it as it is now.`
      : `${formatCount(paths.length)} files changed after they were chosen, so no analysis was made: ${firstFew(paths, MOST_NAMED)}. Make sure that each is complete and still the right specimen, then retry to send them as they are now.`;
  return new ContentFailure(SOURCE_CHANGED, message, paths);
}

/** Runs file work, waiting out a virus scanner's lock and turning a system error into advice. */
export async function usingSource<T>(path: string, work: () => Promise<T>): Promise<T> {
  try {
    return await outlastLock(work);
  } catch (error) {
    const code = systemCode(error);
    if (error instanceof Failure || code === undefined || !/^(E[A-Z]+|UNKNOWN)$/.test(code)) throw error;
    throw await unreadable(path, code, error);
  }
}

async function unreadable(path: string, code: string, error: unknown): Promise<Failure> {
  const cause = `${path} cannot be read because ${fileCause(error)}.`;
  if (isLocked(error))
    return new Failure(SOURCE_AWAY, `${cause} The upload carries on when that program lets go of it.`);
  // An unmounted share is a missing or an empty folder.
  const folderIsThere = (await readdir(dirname(path)).catch(() => [])).length > 0;
  return folderIsThere && LASTING.has(code)
    ? new ContentFailure(SOURCE_UNREADABLE, `${cause} Put it back or make it readable, then retry.`, [path])
    : new Failure(
        SOURCE_AWAY,
        `${cause} Connect its disk or share again, or put it back, and the upload carries on.`,
      );
}
