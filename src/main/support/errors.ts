/**
 * What a caller should make of a failure: `input` is a wrong call or bad data, `sign-in` needs a person to
 * sign in, `busy` means another process has the job, and `failed` is anything else that was not done.
 */
export type FailureKind = 'input' | 'sign-in' | 'busy' | 'failed';

/** An expected failure. Its code is stable; its message says what happened and what to do next. */
export class Failure extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly kind: FailureKind = 'failed',
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function needsSignIn(error: unknown): error is Failure {
  return error instanceof Failure && error.kind === 'sign-in';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as ENOENT. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** The name of SQLite's primary result code, such as SQLITE_BUSY. */
export function sqliteCode(error: unknown): string | undefined {
  return error instanceof Error && 'sqliteCodeName' in error
    ? /^SQLITE_[A-Z]+/.exec(String(error.sqliteCodeName))?.[0]
    : undefined;
}

/** The system's code for a share that timed out, and so Readlift's for one that hangs. */
export const NO_ANSWER = 'ETIMEDOUT';

const FILE_CAUSES: Record<string, string> = {
  ENOENT: 'it is no longer there',
  ENOTDIR: 'a part of its path is not a folder',
  EISDIR: 'it is a folder',
  EACCES: 'permission was denied',
  // Windows will not replace or delete a file that is open, and calls that a lack of permission.
  EPERM: `${process.platform === 'win32' ? 'another program has it open, or ' : ''}permission was denied`,
  EBUSY: 'another program has it locked',
  EAGAIN: 'another program has it locked',
  ELOOP: 'it is a link that leads back to itself',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EROFS: 'the disk is read-only',
  ENAMETOOLONG: 'its name is too long',
  EIO: 'the disk or share reported an error',
  // Windows' errors for a share that drops out have no code of their own.
  UNKNOWN: 'the disk or share reported an error',
  ESTALE: 'its share was disconnected',
  ENOTCONN: 'its share was disconnected',
  [NO_ANSWER]: 'its disk or share does not answer',
  EHOSTDOWN: 'its share was disconnected',
};

/** Why a file could not be used, in words that follow "because". */
export function fileCause(error: unknown): string {
  return FILE_CAUSES[systemCode(error) ?? ''] ?? messageOf(error);
}
