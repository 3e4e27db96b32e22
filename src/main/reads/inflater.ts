import { constants } from 'node:zlib';
import { endsInZeros, Fault } from './fault';
import { openGunzip, type ZlibError } from './gunzip';
import type { ByteSource } from './open-file';

const INPUT_BYTES = 128 * 1024;

/** Inflates gzip of any number of members. Unlike Node's stream, it does not take a tail of zeros for padding. */
export class Inflater {
  private readonly input = Buffer.allocUnsafe(INPUT_BYTES);
  private readonly gunzip = openGunzip();

  /** Ends the use of any source that it gave before. */
  inflate(compressed: ByteSource): ByteSource {
    this.gunzip.reset();
    let start = 0;
    let end = 0;
    let isAtEnd = false;
    let metZeros = false;
    return (into, offset, length) => {
      for (;;) {
        if (metZeros) throw endsInZeros('damaged-gzip', ', from {record} on');
        if (start === end && !isAtEnd) {
          start = 0;
          end = compressed(this.input, 0, Math.min(length, INPUT_BYTES));
          isAtEnd = end === 0;
        }
        const left = this.gunzip.step([this.input, start, end - start], [into, offset, length], isAtEnd);
        if ('errno' in left) throw gzipFault(left);
        start = end - left.unread;
        // With room to spare, zlib leaves input only where a zero follows a member.
        metZeros = left.room > 0 && start < end;
        if (left.room < length || isAtEnd) return length - left.room;
      }
    };
  }
}

function gzipFault({ message, errno }: ZlibError): Fault {
  if (errno === constants.Z_BUF_ERROR) return new Fault('damaged-gzip', 'is cut off at {record}');
  const cause =
    message === 'incorrect header check'
      ? 'other data follows the compressed reads'
      : /^incorrect (data|length) check$/.test(message)
        ? 'its contents do not match their checksum'
        : 'it cannot be decompressed';
  return new Fault('damaged-gzip', `is damaged at or after {record}: ${cause}`);
}
