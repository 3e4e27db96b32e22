/** Brings one output's bytes into its temporary file. */
import { constants } from 'node:fs';
import { retrying, type RetryOptions } from '../http/retry';
import { storageFailure } from '../http/storage-failure';
import { RequestFailure, type HttpResponse } from '../http/transport';
import { outlastLock } from '../support/locked-files';
import { open, type OpenFile } from '../support/shares/disk';
import { undoGzipEncoding } from './content-encoding';
import type { DownloadRecords, PartFile } from './download-records';
import { digestFile, startOf, type Digest } from './local-files';
import { discard, getFromStorage } from '../http/storage-request';
import {
  isGzipEncoded,
  requireWhole,
  requireWholeGzip,
  START_BYTES,
  statedSize,
  strongEtag,
  type Source,
} from './wholeness';

type OutputFetch = Source & {
  records: DownloadRecords;
  retry: RetryOptions & { signal: AbortSignal };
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
  let response: HttpResponse;
  try {
    response = await receive(fetch, file, progress);
    await file.sync();
  } finally {
    await file.close();
  }
  const sent = await digestFile(part.path, retry.signal);
  const wasGzip =
    isGzipEncoded(response) && (await undoGzipEncoding(part.path, fetch.filename, retry.signal));
  const digest = wasGzip ? await digestFile(part.path, retry.signal) : sent;
  const arrived = { ...digest, start: await startOf(part.path, START_BYTES) };
  try {
    if (wasGzip) requireWholeGzip(fetch, response, sent, arrived);
    else await requireWhole(fetch, response, arrived, retry.signal);
    return digest;
  } catch (error) {
    records.setEtag(part, null);
    // A power cut can spoil the tail of a file, which is no fault of storage's.
    if (progress.resumed && error instanceof RequestFailure) return attempt(fetch, progress);
    throw error;
  }
}

/** Writes the reply's body to the file, and gives the reply for its status and headers. */
async function receive(fetch: OutputFetch, file: OpenFile, progress: Progress): Promise<HttpResponse> {
  const { part, records, listedSize } = fetch;
  const { response, offset } = await request(fetch, (await file.stat()).size);
  const { 'content-encoding': encoding = '' } = response.headers;
  const gzipped = isGzipEncoded(response);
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
      records.setEtag(part, gzipped ? null : strongEtag(response));
    }
  } catch (error) {
    await discard(response);
    throw error;
  }

  const size = (gzipped ? null : listedSize) ?? statedSize(response);
  for await (const chunk of response.body) {
    for (let written = 0; written < chunk.length;) {
      written += (await file.write(chunk, written, chunk.length - written, done + written)).bytesWritten;
    }
    done += chunk.length;
    if (size !== null && done > size) break;
    progress.furthest = Math.max(progress.furthest, done);
    fetch.onProgress(done, size);
  }
  return response;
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
    return { response: { ...response, headers: { ...response.headers, etag } }, offset: onDisk };
  await discard(response);
  return request(fetch, 0);
}
