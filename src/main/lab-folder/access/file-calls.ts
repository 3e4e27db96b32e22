/** The only code that touches the lab folder. It runs in a process of its own, where it may hang. */
import { randomBytes } from 'node:crypto';
import type { Stats } from 'node:fs';
import { chmod, chown, link, mkdir, open, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import pMap from 'p-map';
import { fileCause, systemCode } from '../../support/errors';
import { moveFile, READ_AT_ONCE, removeFile, syncFolder, unlessGone } from '../../support/files';
import { outlastLock } from '../../support/locked-files';
import { ID_FILE, MOST_BYTES } from './protocol';
import type { Answer, Batch, Call, Contents, Outcome, Place } from './protocol';

const AT_ONCE = 8;
/** Where there are no hard links, a file is empty between its creation and its first write. */
const EMPTY_PAUSES_MS = [20, 80, 300];
/**
 * The loser of a race reads the file just as it is being written, and a share may cache its size for a second, so it
 * waits longer.
 */
const LOSER_PAUSES_MS = [...EMPTY_PAUSES_MS, 800, 1600];

export async function perform({ root, idText, calls, inOrder }: Batch): Promise<Outcome> {
  let path = root;
  const hasId = async (): Promise<boolean> =>
    idText === null ||
    (await unlessGone(outlastLock(() => readFile(join(root, ID_FILE), 'utf8')))) === idText;
  try {
    const folder = new Folder(root, await stat(root));
    if (!(await hasId())) return { is: 'other-id' };
    const answers: Answer[] = [];
    const failures: unknown[] = [];
    let hasLost = false;
    // A failure is told only when the calls in flight have ended, so that none of them lands later.
    const each = async (call: Call, index: number): Promise<void> => {
      if (hasLost || failures.length > 0) return;
      try {
        const answer = await folder.answer(call);
        answers[index] = answer;
        if (inOrder && call.do === 'create' && answer.is !== 'done') hasLost = true;
      } catch (error) {
        if (failures.push(error) === 1) path = join(root, ...call.at);
      }
    };
    await pMap(calls, each, { concurrency: inOrder ? 1 : AT_ONCE });
    if (failures.length > 0) throw failures[0];
    // A share that was unmounted meanwhile would have answered "absent".
    return (await hasId()) ? { is: 'answered', answers } : { is: 'other-id' };
  } catch (error) {
    return { is: 'failed', code: systemCode(error) ?? null, cause: fileCause(error), path };
  }
}

class Folder {
  constructor(
    private readonly root: string,
    private readonly stats: Stats,
  ) {}

  async answer(call: Call): Promise<Answer> {
    const path = join(this.root, ...call.at);
    switch (call.do) {
      case 'read':
        return read(path);
      case 'list':
        return { is: 'names', names: (await unlessAbsent(readdir(path))) ?? [] };
      case 'create':
        return this.withPart(call.at, call.text, (part) => this.create(part, path, call.text));
      case 'write':
        return this.withPart(call.at, call.text, (part) => moveFile(part, path).then(() => ({ is: 'done' })));
      case 'remove':
        await removeFile(path);
        return { is: 'done' };
      case 'remove-folder':
        await outlastLock(() => rm(path, { recursive: true, force: true }));
        return { is: 'done' };
    }
  }

  /** Writes the text under a temporary name beside its place, for `publish` to put there whole. */
  private async withPart(
    at: Place,
    text: string,
    publish: (part: string) => Promise<Answer>,
  ): Promise<Answer> {
    const folder = join(this.root, ...at.slice(0, -1));
    const part = join(folder, `.${randomBytes(8).toString('hex')}.part`);
    try {
      await this.writeNew(part, text).catch(async (error: unknown) => {
        if (systemCode(error) !== 'ENOENT') throw error;
        await this.makeFolders(at.slice(0, -1));
        await this.writeNew(part, text);
      });
      return await publish(part);
    } finally {
      await removeFile(part).catch(() => undefined);
      await syncFolder(dirname(part));
    }
  }

  /** A hard link is as exclusive as a creation, and the file is whole from its first moment. */
  private async create(part: string, path: string, text: string): Promise<Answer> {
    try {
      await link(part, path).catch(async (error: unknown) => {
        if (systemCode(error) === 'EEXIST') throw error;
        await outlastLock(() => this.writeNew(path, text));
      });
      return { is: 'done' };
    } catch (error) {
      if (!['EEXIST', 'EISDIR'].includes(systemCode(error) ?? '')) throw error;
    }
    const found = await read(path, LOSER_PAUSES_MS);
    // A share may repeat a request, which then finds its own file. No two writes have the same text, so that is a win.
    return found.is === 'text' && found.text === text ? { is: 'done' } : found;
  }

  private async writeNew(path: string, text: string): Promise<void> {
    await writeFile(path, text, { flag: 'wx', flush: true });
    await this.share(path, 0o666);
  }

  /** Makes folders below the lab folder, but never that itself: it may be missing because its share is not mounted. */
  private async makeFolders(names: Place): Promise<void> {
    let path = this.root;
    for (const name of names) {
      path = join(path, name);
      try {
        await mkdir(path);
        await this.share(path, 0o2777);
      } catch (error) {
        if (systemCode(error) !== 'EEXIST') throw error;
      }
    }
  }

  /**
   * Lets the lab folder's group write to the path, whatever this account's umask. An account outside that group opens
   * it to all instead, and the lab folder's own permissions keep people out. Many shares ignore or refuse both calls.
   */
  private async share(path: string, most: number): Promise<void> {
    if (process.platform === 'win32') return;
    const others = await chown(path, -1, this.stats.gid).then(
      () => this.stats.mode & 0o007,
      () => 0o007,
    );
    await chmod(path, (0o2770 | others) & most).catch(() => undefined);
  }
}

async function read(path: string, pausesMs = EMPTY_PAUSES_MS): Promise<Contents> {
  for (const ms of pausesMs) {
    const found = await readOnce(path);
    if (found.is !== 'text' || found.text !== '') return found;
    await delay(ms);
  }
  return readOnce(path);
}

async function readOnce(path: string): Promise<Contents> {
  try {
    const file = await outlastLock(() => open(path, READ_AT_ONCE));
    try {
      const stats = await file.stat();
      if (!stats.isFile() || stats.size > MOST_BYTES) return { is: 'foreign' };
      return { is: 'text', text: await file.readFile('utf8') };
    } finally {
      await file.close();
    }
  } catch (error) {
    const code = systemCode(error) ?? '';
    if (code === 'ENOENT') return { is: 'absent' };
    if (['EISDIR', 'ENOTDIR', 'ELOOP', 'ENXIO'].includes(code)) return { is: 'foreign' };
    if (['EACCES', 'EPERM'].includes(code)) return { is: 'denied' };
    throw error;
  }
}

function unlessAbsent<T>(work: Promise<T>): Promise<T | null> {
  return work.catch((error: unknown) => {
    if (systemCode(error) === 'ENOENT') return null;
    throw error;
  });
}
