/** Turns batches into the gzip FASTQ that is uploaded. Any thread gives the same bytes for the same batch. */
import { gzipSync } from 'node:zlib';
import type { HostCounts } from '../../../shared/privacy';
import { Text } from '../headers/text';
import type { HostJudge } from '../host/judge';
import type { Batch } from './batch';
import { RecordCursor } from './record';

/** A whole gzip member for each source, or nothing where no read is left. The counts are those of one source. */
export type Packed = HostCounts & { members: Uint8Array[] };

/** Reads are renamed only with a `token`. */
export type Packing = { token: string | null; onlyCounts: boolean };

const LEVEL = 4;
/** The byte of a gzip header that names the system which wrote it. */
const SYSTEM_AT = 9;
const UNKNOWN_SYSTEM = 0xff;

const [firstOut, secondOut, firstSpelling, secondSpelling] = [new Text(), new Text(), new Text(), new Text()];

/** For one file's batch, or those of two mates. Reads are judged only with a `judge`. */
export function pack(batches: Batch[], { token, onlyCounts }: Packing, judge: HostJudge | null): Packed {
  const [batch, mates] = batches;
  if (!batch) throw new Error('There is nothing to pack.');
  const read = new RecordCursor(batch, firstSpelling);
  const mate = new RecordCursor(mates ?? batch, secondSpelling);
  firstOut.length = secondOut.length = 0;
  let readsRemoved = 0;
  for (let record = 0, serial = batch.before + 1; record < batch.count; record++, serial++) {
    read.moveTo(record);
    const isInterleaved = read.isFollowedByMate();
    const isPair = isInterleaved || mates !== undefined;
    if (isPair) mate.moveTo(isInterleaved ? ++record : record);
    const isHost = isPair
      ? judge?.isHost(read.letters, read.start, read.end, mate.letters, mate.start, mate.end)
      : judge?.isHost(read.letters, read.start, read.end);
    if (isHost) readsRemoved += isInterleaved ? 2 : 1;
    if (isHost || onlyCounts) continue;
    read.write(firstOut, token, serial, mates ? 1 : 0);
    if (isPair) mate.write(mates ? secondOut : firstOut, token, serial, mates ? 2 : 0);
  }
  const members = (mates ? [firstOut, secondOut] : [firstOut]).map(memberOf);
  return { members, readsIn: batch.count, readsRemoved };
}

function memberOf({ bytes, length }: Text): Uint8Array {
  if (length === 0) return new Uint8Array(0);
  const member = gzipSync(bytes.subarray(0, length), { level: LEVEL, chunkSize: 64 * 1024 });
  member[SYSTEM_AT] = UNKNOWN_SYSTEM;
  return member;
}
