import { freemem, totalmem } from 'node:os';
import { formatBytes } from '../../../shared/format';
import { Failure } from '../../support/errors';

/** What the threads need besides the table. */
const WORKING_BYTES = 200_000_000;

/** macOS counts its file cache as used, and makes room by itself, so only its total says anything. */
export function availableMemory(): number {
  const free = process.platform === 'darwin' ? totalmem() / 2 : freemem();
  return Math.min(free, process.constrainedMemory() || Infinity);
}

export function confirmMemory(tableBytes: number, available: number): void {
  const needed = tableBytes + WORKING_BYTES;
  if (needed <= available) return;
  throw new Failure(
    'too-little-memory',
    `Removing host reads needs ${formatBytes(needed)} of memory, and ${formatBytes(available)} is free. ` +
      'Close other programs, or use a computer with more memory.',
  );
}
