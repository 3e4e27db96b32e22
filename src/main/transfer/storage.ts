/** The two requests that carry bytes to storage. Neither adds a header that a presigned address could refuse. */
import { randomUUID } from 'node:crypto';
import { md5In } from '../http/etag';
import { isPortal, portalFailure, storageFailure } from '../http/storage-failure';
import { requestStorage } from '../http/storage-request';
import {
  readText,
  RequestFailure,
  type HttpRequest,
  type HttpResponse,
  type Transport,
} from '../http/transport';
import type { Md5 } from '../reads/hasher';
import type { RemoteName } from '../service/remote-name';

export type Sending = Pick<HttpRequest, 'signal' | 'onProgress' | 'stallScale'> & {
  bytes: Buffer;
  md5: Md5;
};

export async function putPart(
  transport: Transport,
  url: string,
  { bytes, md5, ...rest }: Sending,
): Promise<{ etag: string; verified: boolean }> {
  const headers = await accepted(
    await requestStorage(transport, { method: 'PUT', url, body: [bytes], ...rest }),
  );
  if (!headers.etag) {
    throw new RequestFailure(
      'no-etag',
      'Storage answered without an ETag. A proxy may be removing that header; ask IT.',
      { retry: 'damaged' },
    );
  }
  return { etag: headers.etag, verified: compareEtag(headers, await md5()) };
}

export async function postFile(
  transport: Transport,
  target: { url: string; fields: Record<string, string> },
  filename: RemoteName,
  { bytes, md5, ...rest }: Sending,
): Promise<{ verified: boolean }> {
  const boundary = `readlift-${randomUUID()}`;
  const heading = (name: string): string =>
    `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(name)}`;
  const fields = Object.entries(target.fields).map(([name, value]) => `${heading(name)}\r\n\r\n${value}\r\n`);
  const opening = `${fields.join('')}${heading('file')}; filename=${quoted(filename)}\r\nContent-Type: application/octet-stream\r\n\r\n`;
  const response = await requestStorage(transport, {
    method: 'POST',
    url: target.url,
    headers: { 'content-type': `multipart/form-data; boundary=${boundary}` },
    body: [Buffer.from(opening), bytes, Buffer.from(`\r\n--${boundary}--\r\n`)],
    ...rest,
  });
  return { verified: compareEtag(await accepted(response), await md5()) };
}

function quoted(text: string): string {
  return `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;
}

async function accepted(response: HttpResponse): Promise<HttpResponse['headers']> {
  if (![200, 201, 204].includes(response.status)) throw await storageFailure(response);
  const text = await readText(response);
  if (!response.headers.etag && text !== '' && isPortal(response)) throw portalFailure(response.status);
  return response.headers;
}

/** True when the ETag confirms the bytes, false when it cannot; a differing MD5 is a failure. */
function compareEtag(headers: HttpResponse['headers'], md5: string): boolean {
  const digest = md5In(headers);
  if (digest === null) return false;
  if (digest === md5) return true;
  throw new RequestFailure(
    'damaged-in-transit',
    'Storage received other bytes than were sent. Something on the network is changing them; ask IT.',
    { retry: 'damaged' },
  );
}
