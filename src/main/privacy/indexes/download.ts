/** Brings an index into a part file, building on what an earlier try left there. */
import { open, type FileHandle } from 'node:fs/promises';
import { retryAfterMs, retrying, statusRetryClass } from '../../http/retry';
import { discard, getFromStorage } from '../../http/storage-request';
import { RequestFailure, type HttpResponse, type Transport } from '../../http/transport';
import type { Clock } from '../../support/clock';
import { HEADER_BYTES } from './deacon';

type Download = {
  transport: Transport;
  clock: Clock;
  url: string;
  path: string;
  signal: AbortSignal;
  /** Gets the file's first bytes and the size that the server states. Gives the size due, or throws to refuse it. */
  admit(header: Buffer, statedSize: number | null, onDisk: number): Promise<number>;
  onProgress(done: number, total: number): void;
};

export async function download(job: Download): Promise<void> {
  const sizeOnDisk = async (): Promise<number> => withPart(job, async (file) => (await file.stat()).size);
  let furthest = await sizeOnDisk();
  async function attempt(): Promise<boolean> {
    try {
      await withPart(job, (file) => receive(job, file));
      return true;
    } catch (error) {
      const reached = await sizeOnDisk();
      // If the broken connection got further than any before it, start again with a fresh count of retries.
      if (!(error instanceof RequestFailure) || reached <= furthest) throw error;
      furthest = reached;
      return false;
    }
  }
  while (!(await retrying(attempt, { clock: job.clock, signal: job.signal, patience: 'brief' })));
}

async function withPart<T>({ path }: Download, use: (file: FileHandle) => Promise<T>): Promise<T> {
  const file = await open(path, 'a+');
  return use(file).finally(() => file.close());
}

async function receive(job: Download, file: FileHandle): Promise<void> {
  let done = (await file.stat()).size;
  const range: Record<string, string> = done > 0 ? { range: `bytes=${String(done)}-` } : {};
  const response = await getFromStorage(job.transport, job.url, range, job.signal);
  const { status, headers } = response;
  const [, from, whole] = /^bytes (\d+|\*)[-\d]*\/(\d+)$/.exec(headers['content-range'] ?? '') ?? [];
  // Nothing is left to fetch, and the checksum decides.
  if (status === 416 && done > 0) return discard(response);
  if (status !== 200 && !(status === 206 && Number(from) === done)) {
    await discard(response);
    throw refusal(job.url, response);
  }
  if (status === 200 && done > 0) {
    // Windows cannot shorten a file through a handle that appends.
    await (await open(job.path, 'w')).close();
    done = 0;
  }
  const stated = status === 200 ? headers['content-length'] : whole;
  let due: number | undefined;
  for await (const chunk of response.body) {
    await file.appendFile(chunk);
    done += chunk.length;
    if (done < HEADER_BYTES) continue;
    due ??= await job.admit(await headerOf(file), stated === undefined ? null : Number(stated), done);
    job.onProgress(done, due);
    if (done > due) return;
  }
  if (due !== undefined && done < due)
    throw new RequestFailure('connection-lost', 'The download stopped before its end.', { retry: 'busy' });
}

async function headerOf(file: FileHandle): Promise<Buffer> {
  return (await file.read(Buffer.alloc(HEADER_BYTES), 0, HEADER_BYTES, 0)).buffer;
}

function refusal(url: string, { status, headers }: HttpResponse): RequestFailure {
  return new RequestFailure(
    'index-not-served',
    `${new URL(url).host} answered with status ${String(status)} instead of the index. Check the address, or get the file another way and add it.`,
    { retry: statusRetryClass(status), status, retryAfterMs: retryAfterMs(headers) },
  );
}
