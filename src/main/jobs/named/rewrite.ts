/** Writes a copy of an output with the names put back, where its format is known to be text. */
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import type { Codebook } from '../../../shared/codebook';
import { systemCode } from '../../support/errors';
import { removeFile } from '../../support/files';
import { chunksOf, writeNewFile } from '../../support/shares/disk';
import { nameMarkup } from './markup';
import { nameCsv, nameTsv } from './table';
import { asBytes, inWholeWords, type Text } from './text';

export type Codebooks = { inText: Codebook; inFileNames: Codebook };
type Rewriter = (text: Text, codebook: Codebook, inFileNames: Codebook) => Text;

const FORMATS: [RegExp, Rewriter][] = [
  [/\.(tsv|tab|txt|kreport)$/, nameTsv],
  [/\.csv$/, nameCsv],
  [/\.(json|jsonl|ndjson)$/, nameJson],
  [/\.(html?|svg)$/, nameMarkup],
];

/** A code can stand only inside a string. */
async function* nameJson(text: Text, codebook: Codebook): Text {
  for await (const piece of inWholeWords(text))
    yield codebook.putBack(piece, ({ name }) => asBytes(JSON.stringify(name).slice(1, -1)));
}

export async function writeNamedCopy(
  { filename, path }: { filename: string; path: string },
  target: string,
  { inText, inFileNames }: Codebooks,
  signal: AbortSignal,
): Promise<void> {
  const source = () => chunksOf(path, undefined, signal);
  // A failed pipeline does not wait for its last step, which may still be making the file.
  let writing: Promise<void> | undefined;
  const sink = (chunks: AsyncIterable<Buffer>) => (writing = writeNewFile(target, chunks));
  const copy = () => writeNewFile(target, source());
  const name = filename.toLowerCase();
  const rewrite = FORMATS.find(([ending]) => ending.test(name.replace(/\.gz$/, '')))?.[1];
  if (!rewrite) return copy();

  const named = (chunks: AsyncIterable<Buffer>) => asBuffers(rewrite(asText(chunks), inText, inFileNames));
  if (!name.endsWith('.gz')) return writeNewFile(target, named(source()));
  try {
    await pipeline(source(), createGunzip(), named, createGzip(), sink, { signal });
  } catch (error) {
    await writing?.catch(() => undefined);
    if (!systemCode(error)?.startsWith('Z_')) throw error;
    // It is not what its name says, and trying again would not change that.
    await removeFile(target);
    await copy();
  }
}

/** A report that is looked at, and not saved. */
export async function namedDocument(bytes: Buffer, codebook: Codebook): Promise<Buffer> {
  return buffer(asBuffers(nameMarkup(asText(Readable.from(bytes)), codebook, codebook)));
}

async function* asBuffers(text: Text): AsyncIterable<Buffer> {
  for await (const piece of text) yield Buffer.from(piece, 'latin1');
}

async function* asText(chunks: AsyncIterable<Buffer>): Text {
  for await (const chunk of chunks) yield chunk.toString('latin1');
}
