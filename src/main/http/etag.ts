import type { HttpResponse } from './transport';

/** The MD5 of an object's bytes, where its ETag is that. It is not for multipart, KMS, a customer's key or a directory bucket. */
export function md5In(headers: HttpResponse['headers']): string | null {
  const isOpaque =
    (headers['x-amz-server-side-encryption'] ?? 'AES256') !== 'AES256' ||
    headers['x-amz-server-side-encryption-customer-algorithm'] !== undefined ||
    headers['x-amz-storage-class'] === 'EXPRESS_ONEZONE';
  const digest = /^(?:W\/)?"?([0-9a-f]{32})"?$/i.exec(headers.etag ?? '')?.[1];
  return isOpaque ? null : (digest?.toLowerCase() ?? null);
}
