/** The calls of `node:fs/promises` for paths that may lie in a guarded folder. There, one that hangs fails. */
import { realpath as followLinks, Stats, type MakeDirectoryOptions, type StatsFs } from 'node:fs';
import * as fs from 'node:fs/promises';
import { promisify } from 'node:util';
import type { FolderThread } from './folder-thread';
import { threadOf } from './guard';

export type Entry = { name: string; isFile(): boolean; isDirectory(): boolean; isSymbolicLink(): boolean };
type Position = number | null;

export type OpenFile = {
  read(
    into: Buffer,
    offset: number,
    length: number,
    position: Position,
  ): Promise<{ bytesRead: number; buffer: Buffer }>;
  write(
    bytes: Uint8Array,
    offset: number,
    length: number,
    position: Position,
  ): Promise<{ bytesWritten: number }>;
  stat(): Promise<Stats>;
  truncate(length: number): Promise<void>;
  sync(): Promise<void>;
  close(): Promise<void>;
};

const CHUNK_BYTES = 256 * 1024;

/** Gives `Stats` its methods back, which it lost on the way from the other thread. */
const revived = (stats: Stats): Stats => Object.setPrototypeOf(stats, Stats.prototype) as Stats;

export function stat(path: string): Promise<Stats> {
  return threadOf(path)?.call('stat', path).then(revived) ?? fs.stat(path);
}

export function lstat(path: string): Promise<Stats> {
  return threadOf(path)?.call('lstat', path).then(revived) ?? fs.lstat(path);
}

export function statfs(path: string): Promise<StatsFs> {
  return threadOf(path)?.call('statfs', path) ?? fs.statfs(path);
}

export function realpath(path: string): Promise<string> {
  return threadOf(path)?.call('realpath', path) ?? fs.realpath(path);
}

export function realpathByLinks(path: string): Promise<string> {
  return threadOf(path)?.call('realpathByLinks', path) ?? promisify(followLinks)(path);
}

export function readdir(path: string): Promise<string[]> {
  return threadOf(path)?.call('names', path) ?? fs.readdir(path);
}

class ThreadEntry implements Entry {
  constructor(
    readonly name: string,
    private readonly kind: string,
  ) {}

  isFile(): boolean {
    return this.kind === 'f';
  }

  isDirectory(): boolean {
    return this.kind === 'd';
  }

  isSymbolicLink(): boolean {
    return this.kind === 'l';
  }
}

export async function readEntries(path: string): Promise<Entry[]> {
  const thread = threadOf(path);
  if (!thread) return fs.readdir(path, { withFileTypes: true });
  const { names, kinds } = await thread.call('entries', path);
  return names.map((name, index) => new ThreadEntry(name, kinds.charAt(index)));
}

export async function mkdir(path: string, options?: MakeDirectoryOptions): Promise<void> {
  await (threadOf(path)?.call('mkdir', path, options) ?? fs.mkdir(path, options));
}

export function rename(from: string, to: string): Promise<void> {
  return threadOf(to)?.call('rename', from, to) ?? fs.rename(from, to);
}

export function rm(path: string, options: { force: boolean }): Promise<void> {
  return threadOf(path)?.call('rm', path, options) ?? fs.rm(path, options);
}

export async function open(path: string, flags: string | number = 'r', mode?: number): Promise<OpenFile> {
  const thread = threadOf(path);
  return thread ? openIn(thread, await thread.call('open', path, flags, mode)) : fs.open(path, flags, mode);
}

function openIn(thread: FolderThread, descriptor: number): OpenFile {
  // After the close, the system may give the descriptor to another file, so later calls must not use it.
  let file = descriptor;
  return {
    read: async (buffer, offset, length, position) => ({
      bytesRead: await thread.read(file, buffer.subarray(offset, offset + length), position),
      buffer,
    }),
    write: async (bytes, offset, length, position) => ({
      // The bytes are copied first: sending a view to a thread would send its whole buffer.
      bytesWritten: await thread.call(
        'write',
        file,
        new Uint8Array(bytes.subarray(offset, offset + length)),
        position,
      ),
    }),
    stat: () => thread.call('fstat', file).then(revived),
    truncate: (length) => thread.call('truncate', file, length),
    sync: () => thread.call('sync', file),
    async close() {
      if (file < 0) return;
      file = -1;
      await thread.call('close', descriptor);
    },
  };
}

export async function* chunksOf(path: string, flags?: number, signal?: AbortSignal): AsyncGenerator<Buffer> {
  const file = await open(path, flags);
  try {
    for (;;) {
      signal?.throwIfAborted();
      const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(CHUNK_BYTES), 0, CHUNK_BYTES, null);
      if (bytesRead === 0) return;
      yield buffer.subarray(0, bytesRead);
    }
  } finally {
    await file.close();
  }
}

export async function readFile(path: string, flag?: number): Promise<Buffer> {
  if (!threadOf(path)) return fs.readFile(path, { flag });
  const chunks: Buffer[] = [];
  for await (const chunk of chunksOf(path, flag)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

export async function append(file: OpenFile, content: string | Uint8Array): Promise<void> {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  for (let done = 0; done < bytes.length;)
    done += (await file.write(bytes, done, bytes.length - done, null)).bytesWritten;
}

/** Writes and syncs a file that must not be there yet. */
export async function writeNewFile(
  path: string,
  content: string | Uint8Array | AsyncIterable<string | Uint8Array>,
  mode?: number,
): Promise<void> {
  const file = await open(path, 'wx', mode);
  try {
    if (typeof content === 'string' || content instanceof Uint8Array) await append(file, content);
    else for await (const chunk of content) await append(file, chunk);
    await file.sync();
  } finally {
    await file.close();
  }
}
