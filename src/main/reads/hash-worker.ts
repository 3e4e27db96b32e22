import { createHash, type Hash } from 'node:crypto';
import type { MessagePort } from 'node:worker_threads';
import { md5sOf } from './md5-lanes';

export type HashRequest = {
  /** The file whose SHA-256 the bytes continue; null asks for each span's MD5, and `whole` for both of one span. */
  stream: number | null | 'whole';
  /** Offsets and lengths in the memory. None ends the stream and asks for its SHA-256. */
  spans: [number, number][];
  /** Sent only when it is another than last time: each new handle to it makes the thread collect garbage. */
  memory?: ArrayBufferLike;
};

/** Answers each request in order: with digests in hex, or with none for bytes added to a stream. */
export function serveHashes(port: MessagePort): void {
  const streams = new Map<number, Hash>();
  let shared: ArrayBufferLike = new SharedArrayBuffer(0);
  function answer({ stream, spans, memory }: HashRequest): string[] {
    shared = memory ?? shared;
    const parts = spans.map((span) => new Uint8Array(shared, ...span));
    if (stream === null) return md5sOf(parts);
    if (stream === 'whole')
      return parts.flatMap((bytes) =>
        ['md5', 'sha256'].map((kind) => createHash(kind).update(bytes).digest('hex')),
      );
    const sha256 = streams.get(stream) ?? createHash('sha256');
    for (const bytes of parts) sha256.update(bytes);
    if (parts.length > 0) streams.set(stream, sha256);
    else streams.delete(stream);
    return parts.length > 0 ? [] : [sha256.digest('hex')];
  }
  port.on('message', (request: HashRequest) => {
    port.postMessage(answer(request));
  });
}
