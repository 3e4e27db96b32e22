/**
 * Which folders may lie on a share that hangs. Node has four threads for all file calls, hashing and name look-ups,
 * so four calls to such a share would stop everything. The whole process shares those threads, so it shares this list.
 */
import { addAbortListener } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { absolutePath, isWithin } from '../paths';
import { FolderThread } from './folder-thread';

const LEAST_PATIENCE_SECONDS = 5;
const LAST_CALL_MS = 2000;

const threads = new Map<string, FolderThread | null>();
let patienceSeconds = (): number => 60;

export function setSharePatience(seconds: () => number): void {
  patienceSeconds = seconds;
}

/** From now on, the calls of `disk.ts` within this folder go to a thread of its own, which ends when idle. */
export function guardFolders(...folders: (string | null)[]): void {
  for (const folder of folders) {
    const path = folder && absolutePath(folder);
    if (path && !threads.has(path)) threads.set(path, null);
  }
}

/** The innermost guarded folder. */
function folderOf(path: string): string | undefined {
  let found: string | undefined;
  for (const folder of threads.keys())
    if (folder.length > (found?.length ?? 0) && isWithin(folder, path)) found = folder;
  return found;
}

/** The folder's own thread, started if need be. From now on the folder is guarded. */
export function threadFor(folder: string): FolderThread {
  const known = threads.get(folder);
  if (known && !known.hasEnded) return known;
  const thread = new FolderThread(folder, () => Math.max(LEAST_PATIENCE_SECONDS, patienceSeconds()));
  threads.set(folder, thread);
  return thread;
}

export function threadOf(path: string): FolderThread | null {
  const folder = folderOf(path);
  return folder === undefined ? null : threadFor(folder);
}

/** For work that other threads do on these files. It is not begun, or is aborted, when their folder hangs. */
export async function whileAnswering<T>(
  paths: readonly string[],
  work: (signal: AbortSignal | undefined) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const overseers = new Set(paths.flatMap((path) => threadOf(path) ?? []));
  if (overseers.size === 0) return work(signal);
  signal?.throwIfAborted();
  const own = new AbortController();
  const listener =
    signal &&
    addAbortListener(signal, () => {
      own.abort(signal.reason);
    });
  const endings: (() => void)[] = [];
  try {
    for (const thread of overseers) endings.push(thread.oversee(own));
    return await work(own.signal);
  } finally {
    listener?.[Symbol.dispose]();
    for (const end of endings) end();
  }
}

/** Whether a thread is stuck in a share. Node would wait for it for ever before it lets the process exit. */
export async function isStuckInShare(): Promise<boolean> {
  const suspects = [...threads.values()].flatMap((thread) =>
    thread && !thread.hasEnded && (thread.isBusy || thread.hasLeftWork) ? thread : [],
  );
  const answers = Promise.all(suspects.map((thread) => thread.answers()));
  return (await Promise.race([answers, delay(LAST_CALL_MS, [false], { ref: false })])).includes(false);
}
