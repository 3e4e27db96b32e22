/** Reads a FASTA file of any size in pieces, however it was saved. */
import { createReadStream } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';

/** Pieces overlap by one base less than a window, so each window lies whole in one of them. */
const OVERLAP = 44;
const PIECE = 1 << 20;

export const isGzip = (start: Uint8Array): boolean => start[0] === 0x1f && start[1] === 0x8b;

export function decoderFor(start: Uint8Array) {
  return new TextDecoder(start[0] === 0xff ? 'utf-16le' : start[0] === 0xfe ? 'utf-16be' : 'utf-8');
}

export async function* piecesOf(
  path: string,
  gzipped: boolean,
  onRead: (bytes: number) => void,
): AsyncGenerator<Buffer> {
  const file = createReadStream(path, { highWaterMark: PIECE });
  // An error reaches the loop below, as the pipeline ends its last stream with it.
  const bytes: Readable = gzipped
    ? pipeline(file, createGunzip({ chunkSize: PIECE }), () => undefined)
    : file;
  let decoder: ReturnType<typeof decoderFor> | undefined;
  let [openTitle, tail] = ['', ''];
  for await (const chunk of bytes as AsyncIterable<Buffer>) {
    decoder ??= decoderFor(chunk);
    const text = openTitle + decoder.decode(chunk, { stream: true });
    openTitle = text.lastIndexOf('>') > Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) ? '>' : '';
    // An N keeps two records apart.
    const bases = tail + text.replace(/>[^\r\n]*/g, 'N').replace(/\s+/g, '');
    tail = bases.slice(-OVERLAP);
    yield Buffer.from(bases);
    onRead(file.bytesRead);
  }
}
