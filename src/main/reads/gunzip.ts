/** Inflates gzip step by step and without waiting, into the caller's buffer. */
import { constants, createGunzip, gzipSync } from 'node:zlib';

type Span = [bytes: Buffer<ArrayBuffer>, offset: number, length: number];
export type ZlibError = { errno: number; message: string };

type Gunzip = {
  reset(): void;
  /** Goes on from member to member, but stops where a zero follows one. Gives how much of each span is left. */
  step(input: Span, output: Span, isLast: boolean): { unread: number; room: number } | ZlibError;
};

type ZlibParts = {
  _handle: {
    writeSync(flush: number, ...spans: [...input: Span, ...output: Span]): void;
    reset(): void;
    onerror: (message: string, errno: number) => void;
  };
  /** Room left in the output, and bytes left in the input. */
  _writeState: Uint32Array;
};

/**
 * Drives the handle under Node's gunzip stream, because the stream allocates every chunk anew, which leaves tens
 * of megabytes of garbage in each thread. The handle is private, so it has to pass a trial before it judges reads.
 */
export function openGunzip(stream: object = createGunzip()): Gunzip {
  const { _handle: handle, _writeState: state } = stream as ZlibParts;
  let error: ZlibError | null = null;
  handle.onerror = (message, errno) => (error = { message, errno });
  const gunzip: Gunzip = {
    reset() {
      handle.reset();
      error = null;
    },
    step(input, output, isLast) {
      handle.writeSync(isLast ? constants.Z_FINISH : constants.Z_NO_FLUSH, ...input, ...output);
      return error ?? { room: state[0] ?? 0, unread: state[1] ?? 0 };
    },
  };
  if (passesTrial(gunzip)) return gunzip;
  throw new Error(
    `Readlift cannot check gzip files on Node ${process.version}. Use the installed app's command line.`,
  );
}

/** It must inflate two members and stop at a zero, and must notice a wrong checksum and a missing end. */
function passesTrial(gunzip: Gunzip): boolean {
  const output = Buffer.alloc(8);
  const inflate = (...pieces: Buffer[]) => {
    const input = Buffer.concat(pieces);
    gunzip.reset();
    return gunzip.step([input, 0, input.length], [output, 0, output.length], true);
  };
  const member = gzipSync('ACG');
  const body = member.subarray(0, -8);
  const whole = inflate(member, member, Buffer.alloc(1));
  return (
    'room' in whole &&
    whole.unread === 1 &&
    output.toString('latin1', 0, output.length - whole.room) === 'ACGACG' &&
    'errno' in inflate(body, Buffer.alloc(8)) &&
    'errno' in inflate(body)
  );
}
