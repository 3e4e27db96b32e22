import { isUtf8 } from 'node:buffer';

/** A file's text, whether it was saved as UTF-8, UTF-16 in either byte order, or Windows-1252. */
export async function decode(bytes: Buffer): Promise<string> {
  const { default: iconv } = await import('iconv-lite');
  // Only UTF-16 has a zero on each side of a letter. Excel leaves a UTF-8 mark behind when it saves as Windows-1252.
  const encoding = /\0[^\0]\0/.test(bytes.toString('latin1')) ? 'utf-16' : isUtf8(bytes) ? 'utf-8' : 'cp1252';
  return iconv.decode(bytes, encoding).replace(/^(?:\uFEFF|ï»¿)+/, '');
}
