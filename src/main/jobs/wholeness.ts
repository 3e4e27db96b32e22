/** Whether what arrived is the output, and all of it. Downloads and previews are judged alike. */
import { formatCount } from '../../shared/format';
import { md5In } from '../http/etag';
import { isPortal, portalFailure, storageFailure } from '../http/storage-failure';
import { discard, getFromStorage } from '../http/storage-request';
import { RequestFailure, type HttpResponse, type Transport } from '../http/transport';

export type Source = {
  transport: Transport;
  /** A fresh address, since an old one may have expired. */
  address(): Promise<string>;
  filename: string;
  listedSize: number | null;
};
type Measure = { size: number; md5: string };
export type Arrived = Measure & { start: Buffer };

/** As much of a file's start as shows whether it is a web page. */
export const START_BYTES = 8192;

const PAGE =
  /^\s*(<\?xml[^>]*>\s*|<!--[^]*?-->\s*){0,5}<(!doctype html|html|head|body|meta|script|form|title)\b/i;
const MARKUP = /^\s*<[?!a-z][^]*<\/\w+>/i;
const PAGE_NAME = /\.x?html?(\.gz)?$/i;
const DATA_NAME = /\.(tsv|csv|json|pdf|png|jpe?g|xlsx|zip|bam|vcf|f(ast)?[aq]|fna)(\.gz)?$/i;
const S3_ETAG = /^"?[0-9a-f]{32}(-\d+)?"?$/i;

export const isGzipEncoded = ({ headers }: HttpResponse): boolean =>
  /\bgzip\b/i.test(headers['content-encoding'] ?? '');

/** A weak ETag says nothing of bytes. */
export function strongEtag({ headers: { etag } }: HttpResponse): string | null {
  return !etag || etag.startsWith('W/') ? null : etag;
}

/** The size of the whole output as it travels. */
export function statedSize({ status, headers }: HttpResponse): number | null {
  const text = status === 206 ? headers['content-range']?.split('/')[1] : headers['content-length'];
  return text !== undefined && /^\d+$/.test(text) ? Number(text) : null;
}

/** Throws when a web page came in the output's place. `start` is inflated, if it was sent as gzip. */
export function refusePortal(
  { filename, listedSize }: Source,
  response: HttpResponse,
  { start, size }: { start: Buffer; size: number | null },
): void {
  const text = new TextDecoder().decode(start.subarray(0, START_BYTES));
  const readsAsPage = PAGE.test(text) || (DATA_NAME.test(filename) && MARKUP.test(text));
  if (!readsAsPage && !isPortal(response)) return;
  if (listedSize !== null && listedSize === (size ?? statedSize(response))) return;
  const etag = strongEtag(response);
  const isFromStorage = S3_ETAG.test(etag ?? '') || 'x-amz-request-id' in response.headers;
  const isOutput = isFromStorage
    ? !(readsAsPage && DATA_NAME.test(filename))
    : PAGE_NAME.test(filename) && etag !== null && !/<form\b|http-equiv=.?refresh/i.test(text);
  if (!isOutput) throw portalFailure(response.status);
}

/** Throws unless the whole output arrived. For a reply that came as gzip, use `requireWholeGzip`. */
export async function requireWhole(
  source: Source,
  response: HttpResponse,
  arrived: Arrived,
  signal: AbortSignal,
): Promise<void> {
  refusePortal(source, response, arrived);
  const sizes = [source.listedSize, statedSize(response)].filter((size) => size !== null);
  for (const due of sizes) requireSize(due, arrived.size);

  const md5 = strongEtag(response) && md5In(response.headers);
  if (md5 && md5 !== arrived.md5) throw wrongBytes();
  if (md5 || sizes.length > 0) return;

  const due = await askSize(source, signal);
  if (due !== null) requireSize(due, arrived.size);
  // Only a reply in chunks marks its own end. Any other that breaks off looks finished.
  else if (!/\bchunked\b/i.test(response.headers['transfer-encoding'] ?? '')) throw unknownSize();
}

/** For what came as gzip. Storage may hold it packed, or it was packed on the way, so either form may be the listed one. */
export function requireWholeGzip(
  source: Source,
  response: HttpResponse,
  packed: Measure,
  unpacked: Arrived,
): void {
  const { listedSize } = source;
  refusePortal(source, response, unpacked);
  if (response.hidesCut && unpacked.size !== listedSize) throw unknownSize();
  if (response.isRepacked) return;
  if (listedSize !== null && listedSize !== packed.size) requireSize(listedSize, unpacked.size);
  const md5 = strongEtag(response) && md5In(response.headers);
  if (md5 && md5 !== packed.md5 && md5 !== unpacked.md5) throw wrongBytes();
}

const wrongBytes = (): RequestFailure => damaged('damaged-download', 'It arrived damaged or cut short.');

const unknownSize = (): RequestFailure =>
  damaged('unknown-size', 'Storage did not say how long it is, so it may have been cut short.');

function requireSize(due: number, size: number): void {
  if (due === size) return;
  const sent = size > due ? 'more' : formatCount(size);
  throw damaged('wrong-size', `It should have ${formatCount(due)} bytes, but storage sent ${sent}.`);
}

/** The reply to a request for one byte gives the size of the whole. */
async function askSize(source: Source, signal: AbortSignal): Promise<number | null> {
  const response = await getFromStorage(
    source.transport,
    await source.address(),
    { range: 'bytes=0-0' },
    signal,
  );
  if (![200, 206, 416].includes(response.status)) throw await storageFailure(response);
  await discard(response);
  return response.status === 416 ? 0 : statedSize(response);
}

function damaged(code: string, cause: string): RequestFailure {
  return new RequestFailure(code, `${cause} Try again later.`, { retry: 'damaged' });
}
