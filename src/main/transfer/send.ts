import { RequestFailure } from '../http/transport';
import type { Md5 } from '../reads/hasher';
import type { TransferContext } from './context';
import type { Lease } from './pool';
import type { Sending } from './storage';

/** How often the connection was lost while these same bytes were being sent. */
type Losses = { count: number };

const LONGEST_STALL_SCALE = 8;

/** Sends a lease's bytes and reports the progress. The lease is released once they are hashed, whatever happens. */
export async function sendLease<T>(
  context: TransferContext,
  work: { uploadId: number; lease: Lease; md5: Md5; signal: AbortSignal; losses: Losses },
  send: (sending: Sending) => Promise<T>,
): Promise<T> {
  const { uploadId, lease, md5, signal, losses } = work;
  let sent = 0;
  let isOver = false;
  const onProgress = (bytes: number): void => {
    const counted = isOver ? 0 : Math.min(bytes, lease.buffer.length - sent);
    sent += counted;
    lease.progress(counted);
    context.observer.inFlight(uploadId, counted);
  };
  try {
    await context.beforeSending();
    // A socket shows progress only a megabyte or so at a time, so a crawling link can look stalled on every try.
    const stallScale = Math.min(2 ** Math.max(0, losses.count - 1), LONGEST_STALL_SCALE);
    const result = await send({ bytes: lease.buffer, md5, signal, onProgress, stallScale });
    lease.delivered();
    return result;
  } catch (error) {
    if (error instanceof RequestFailure && error.code === 'connection-lost') losses.count++;
    throw error;
  } finally {
    isOver = true;
    context.observer.inFlight(uploadId, -sent);
    await md5().catch(() => undefined);
    lease.release();
  }
}

/** Awaits `work`, and releases the lease if it fails. On success the caller still holds the lease. */
export async function orRelease<T>(lease: Lease, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    lease.release();
    throw error;
  }
}
