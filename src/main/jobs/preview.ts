/** Fetches as much of an output as a preview can use, and keeps none of it. */
import { parse } from 'csv-parse/sync';
import { createHash } from 'node:crypto';
import { constants, createGunzip } from 'node:zlib';
import { formatBytes } from '../../shared/format';
import { previewFormat, type InlinePreview } from '../../shared/preview';
import type { Owner } from '../auth/auth';
import { storageFailure } from '../http/storage-failure';
import { Failure } from '../support/errors';
import { getFromStorage } from '../http/storage-request';
import type { JobPorts, UntrustedDocument } from './types';
import { isGzipEncoded, refusePortal, requireWhole, requireWholeGzip, type Arrived } from './wholeness';

const BYTE_LIMITS = { table: 500_000, text: 200_000, json: 200_000, image: 10_000_000, document: 30_000_000 };
const ROWS = 501;
const COLUMNS = 60;

type Head = { bytes: Buffer; isCut: boolean };

export async function fetchPreview(
  { clientFor, transport }: JobPorts,
  owner: Owner,
  { jobId, filename }: { jobId: string; filename: string },
  signal: AbortSignal,
): Promise<InlinePreview | UntrustedDocument> {
  const refusal = (cause: string): Failure =>
    new Failure('no-preview', `"${filename}" cannot be previewed because ${cause}. Download it instead.`);
  const format = previewFormat(filename);
  if (!format) throw refusal('Readlift does not know its format');
  const limit = BYTE_LIMITS[format.kind];

  const client = clientFor(owner);
  const { outputs } = await client.jobResults(jobId, signal);
  const source = {
    transport,
    filename,
    listedSize: outputs?.find((output) => output.filename === filename)?.size ?? null,
    address: () => client.downloadUrl(jobId, filename, signal),
  };
  const response = await getFromStorage(transport, await source.address(), {}, signal);
  if (response.status !== 200) throw await storageFailure(response);
  const sent = await readHead(response.body, limit);
  const head = await inflated(sent, limit).catch(() => {
    throw refusal('it is damaged');
  });
  const wasGzip = isGzipEncoded(response) && head !== sent;
  if ((wasGzip ? head : sent).isCut) refusePortal(source, response, { start: head.bytes, size: null });
  else if (wasGzip) requireWholeGzip(source, response, measured(sent), measured(head));
  else await requireWhole(source, response, measured(sent), signal);

  if (format.kind === 'image' || format.kind === 'document') {
    if (head.isCut) throw refusal(`it is larger than ${formatBytes(limit)}`);
    const { mediaType } = format;
    return format.kind === 'image'
      ? { kind: 'image', dataUrl: `data:${mediaType};base64,${head.bytes.toString('base64')}` }
      : { kind: 'document', mediaType, bytes: head.bytes };
  }
  if (head.bytes.includes(0)) throw refusal('it is not plain text');
  const { isCut } = head;
  const text = new TextDecoder().decode(head.bytes, { stream: isCut });
  // JSON is shown as it came: parsing it would round long numbers.
  return (format.kind === 'table' && tableOf(text, format.delimiter, isCut)) || { kind: 'text', text, isCut };
}

function measured({ bytes }: Head): Arrived {
  return { start: bytes, size: bytes.length, md5: createHash('md5').update(bytes).digest('hex') };
}

/** Leaving the loop ends the transfer. */
async function readHead(source: AsyncIterable<Uint8Array>, limit: number): Promise<Head> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of source) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > limit) break;
  }
  return { bytes: Buffer.concat(chunks, Math.min(size, limit)), isCut: size > limit };
}

async function inflated(head: Head, limit: number): Promise<Head> {
  if (head.bytes.toString('hex', 0, 2) !== '1f8b') return head;
  const gunzip = createGunzip(head.isCut ? { finishFlush: constants.Z_SYNC_FLUSH } : {});
  const { bytes, isCut } = await readHead(gunzip.end(head.bytes), limit);
  return { bytes, isCut: isCut || head.isCut };
}

/** Null for what does not read as a table. */
function tableOf(text: string, delimiter: string, isCut: boolean): InlinePreview | null {
  let rows: string[][];
  try {
    // Half a line could show half a number.
    rows = parse(isCut ? text.slice(0, text.lastIndexOf('\n') + 1) : text, {
      delimiter,
      record_delimiter: ['\r\n', '\n', '\r'],
      quote: delimiter === ',' ? '"' : false,
      relax_quotes: true,
      relax_column_count: true,
      skip_empty_lines: true,
      to: ROWS + 1,
    });
  } catch {
    return null;
  }
  if (rows.length === 0) return null;
  return {
    kind: 'table',
    rows: rows.slice(0, ROWS).map((row) => row.slice(0, COLUMNS)),
    isCut: isCut || rows.length > ROWS || rows.some((row) => row.length > COLUMNS),
  };
}
