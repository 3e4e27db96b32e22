/** Brings one output's bytes into its temporary file. */
import { constants } from 'node:fs';
import { open, type FileHandle } from 'node:fs/promises';
import { formatCount } from '../../shared/format';
import { retrying, type RetryOptions } from '../http/retry';
import { storageFailure } from '../http/storage-failure';
import { RequestFailure, type HttpResponse, type Transport } from '../http/transport';
import { outlastLock } from '../support/locked-files';
import { undoGzipEncoding } from './content-encoding';
import type { DownloadRecords, PartFile } from './download-records';
import { digestFile, type Digest } from './local-files';
import { discard, getFromStorage } from '../http/storage-get';

export type OutputFetch = {
  transport: Transport;
  records: DownloadRecords;
  retry: RetryOptions & { signal: AbortSignal };
  /** A fresh address, since an old one may have expired. */
  address(): Promise<string>;
  filename: string;
  listedSize: number | null;
  part: PartFile;
  /** Told the bytes on disk, and their total once known. */
  onProgress(done: number, total: number | null): void;
};

/** What one attempt learnt, for the next. */
type Progress = { furthest: number; resumed: boolean };

const OPEN_FLAGS = constants.O_RDWR | constants.O_CREAT | constants.O_NOFOLLOW;

export async function fetchOutput(fetch: OutputFetch): Promise<Digest> {
  const progress: Progress = { furthest: 0, resumed: false };
  for (;;) {
    const digest = await retrying(async () => {
      const before = progress.furthest;
      try {
        return await attempt(fetch, progress);
      } catch (error) {
        // A broken connection that got further than any before it uses up no patience.
        const gained = fetch.part.etag !== null && progress.furthest > before;
        if (gained && error instanceof RequestFailure && error.facts.retry !== 'fatal') return null;
        throw error;
      }
    }, fetch.retry);
    if (digest) return digest;
  }
}

async function attempt(fetch: OutputFetch, progress: Progress): Promise<Digest> {
  const { part, records, retry } = fetch;
  const file = await outlastLock(() => open(part.path, OPEN_FLAGS), retry.signal);
  let gzipped: boolean;
  try {
    gzipped = await receive(fetch, file, progress);
    await file.sync();
  } finally {
    await file.close();
  }
  if (gzipped) await undoGzipEncoding(part.path, fetch.filename, retry.signal);

  const digest = await digestFile(part.path, retry.signal);
  // A power cut can spoil the tail of a file. Not every ETag is an MD5, so a mismatch only costs the resume.
  const md5 = /^"([0-9a-f]{32})"$/.exec(part.etag ?? '')?.[1];
  if (!progress.resumed || md5 === undefined || md5 === digest.md5) return digest;
  records.setEtag(part, null);
  return attempt(fetch, progress);
}

/** Gives whether the bytes came gzip-encoded. */
async function receive(fetch: OutputFetch, file: FileHandle, progress: Progress): Promise<boolean> {
  const { part, records, listedSize } = fetch;
  const { response, offset } = await request(fetch, (await file.stat()).size);
  const { etag, 'content-encoding': encoding = '' } = response.headers;
  const gzipped = /\bgzip\b/i.test(encoding);
  const statedSize = sizeOf(response);
  let done = offset;
  try {
    if (/\b(br|deflate|compress|zstd)\b/i.test(encoding)) {
      throw new RequestFailure(
        'unknown-encoding',
        "Storage sent it in an encoding that Readlift cannot read. Download it from the analysis's web page.",
        { retry: 'fatal' },
      );
    }
    progress.resumed = offset > 0;
    if (offset === 0) {
      await file.truncate(0);
      // If-Match never matches a weak ETag.
      records.setEtag(part, gzipped || !etag || etag.startsWith('W/') ? null : etag);
    }
  } catch (error) {
    await discard(response);
    throw error;
  }

  const size = gzipped ? statedSize : (listedSize ?? statedSize);
  for await (const chunk of response.body) {
    for (let written = 0; written < chunk.length;) {
      written += (await file.write(chunk, written, chunk.length - written, done + written)).bytesWritten;
    }
    done += chunk.length;
    if (size !== null && done > size) break;
    progress.furthest = Math.max(progress.furthest, done);
    fetch.onProgress(done, size);
  }

  const due = [size, statedSize].find((expected) => expected !== null && expected !== done) ?? null;
  if (due === null) return gzipped;
  records.setEtag(part, null);
  throw new RequestFailure(
    'wrong-size',
    `It should have ${formatCount(due)} bytes, but storage sent ${done > due ? 'more' : formatCount(done)}. Try again later.`,
    { retry: 'damaged' },
  );
}

/** Asks for the rest of the file when what is on disk can be built on, and else for all of it. */
async function request(
  fetch: OutputFetch,
  onDisk: number,
): Promise<{ response: HttpResponse; offset: number }> {
  const { etag } = fetch.part;
  const resuming = etag !== null && onDisk > 0;
  const headers: Record<string, string> = resuming
    ? { range: `bytes=${String(onDisk)}-`, 'if-match': etag }
    : {};
  const response = await getFromStorage(fetch.transport, await fetch.address(), headers, fetch.retry.signal);
  if (response.status === 200) return { response, offset: 0 };
  if (!resuming || ![206, 412, 416].includes(response.status)) throw await storageFailure(response);

  const {
    'content-range': range = '',
    'content-encoding': encoding = 'identity',
    etag: current = etag,
  } = response.headers;
  if (
    response.status === 206 &&
    range.startsWith(`bytes ${String(onDisk)}-`) &&
    current === etag &&
    encoding === 'identity'
  )
    return { response, offset: onDisk };
  await discard(response);
  return request(fetch, 0);
}

/** The size of the whole output as it travels. */
function sizeOf({ status, headers }: HttpResponse): number | null {
  const text = status === 206 ? headers['content-range']?.split('/')[1] : headers['content-length'];
  return text !== undefined && /^\d+$/.test(text) ? Number(text) : null;
}
