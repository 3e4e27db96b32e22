/** What a folder's thread runs. */
import type * as Fs from 'node:fs';
import type { MessagePort } from 'node:worker_threads';

/** A file, a directory, a link, or none of them. */
type EntryKind = 'f' | 'd' | 'l' | '-';
export type WatchNews = { watch: number } & ({ event: string; name: string | null } | { error: Trouble });
export type Trouble = { message: string; code: string | undefined };
export type Answer = { output: unknown } | { error: Trouble };
export type Calls = ReturnType<typeof serve>;

/** Its source is handed to the thread as text, so it may use nothing from outside itself. */
export function serve(fs: typeof Fs, port: MessagePort, readInto: Uint8Array) {
  const watches = new Map<number, Fs.FSWatcher>();
  const troubleOf = (error: unknown): Trouble => {
    const { message, code } = error as NodeJS.ErrnoException;
    return { message, code };
  };
  const kindOf = (entry: Fs.Dirent): EntryKind =>
    entry.isFile() ? 'f' : entry.isDirectory() ? 'd' : entry.isSymbolicLink() ? 'l' : '-';

  const calls = {
    /**
     * Three numbers a path: its size and two times, or NaN. It stops early when its time is up, so that a slow share
     * neither holds up other calls nor is taken for a hung one.
     */
    statSome: (paths: readonly string[], withinMs: number) => {
      const endsAt = performance.now() + withinMs;
      const numbers: number[] = [];
      for (const path of paths) {
        try {
          const { size, mtimeMs, ctimeMs } = fs.statSync(path);
          numbers.push(size, mtimeMs, ctimeMs);
        } catch {
          numbers.push(NaN, NaN, NaN);
        }
        if (performance.now() > endsAt) break;
      }
      return numbers;
    },
    stat: (path: string) => fs.statSync(path),
    lstat: (path: string) => fs.lstatSync(path),
    statfs: (path: string) => fs.statfsSync(path),
    realpath: (path: string) => fs.realpathSync.native(path),
    realpathByLinks: (path: string) => fs.realpathSync(path),
    names: (path: string) => fs.readdirSync(path),
    /** `kinds` has a letter for each name, which crosses to the other thread far quicker than an object would. */
    entries: (path: string) => {
      const entries = fs.readdirSync(path, { withFileTypes: true });
      return { names: entries.map(({ name }) => name), kinds: entries.map(kindOf).join('') };
    },
    mkdir: (path: string, options?: Fs.MakeDirectoryOptions) => fs.mkdirSync(path, options),
    rename: fs.renameSync,
    rm: fs.rmSync,
    open: (path: string, flags: string | number, mode?: number) => fs.openSync(path, flags, mode),
    fstat: (file: number) => fs.fstatSync(file),
    read: (file: number, length: number, position: number | null) =>
      fs.readSync(file, readInto, 0, Math.min(length, readInto.length), position),
    write: (file: number, bytes: Uint8Array, position: number | null) =>
      fs.writeSync(file, bytes, 0, bytes.length, position),
    truncate: fs.ftruncateSync,
    sync: fs.fsyncSync,
    close: fs.closeSync,
    watch: (watch: number, path: string, recursive: boolean): void => {
      const own = fs.watch(path, { recursive }, (event, name) => {
        port.postMessage({ watch, event, name } satisfies WatchNews);
      });
      own.on('error', (error) => {
        port.postMessage({ watch, error: troubleOf(error) } satisfies WatchNews);
      });
      watches.set(watch, own);
    },
    unwatch: (watch: number): void => {
      watches.get(watch)?.close();
      watches.delete(watch);
    },
  };

  port.on('message', ([name, input]: [keyof typeof calls, unknown[]]) => {
    try {
      port.postMessage({ output: Reflect.apply(calls[name], undefined, input) } satisfies Answer);
    } catch (error) {
      port.postMessage({ error: troubleOf(error) } satisfies Answer);
    }
  });
  return calls;
}
