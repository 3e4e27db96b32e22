import { basename, join } from 'node:path';
import { isHidden } from '../support/system-names';
import type { Answer, Call } from './access/protocol';
import { placeOf, readingOf, textOf } from './documents';
import type { Creation, Entry, Kind, Readable, Reading, Unreadable } from './documents';
import type { Reach } from './reach';

/** Each round trip has the whole deadline, so a slow share still gets through a large run. */
const CALLS_A_TRIP = { atOnce: 32, inOrder: 8 };

/** Documents by kind and key. Every call rejects with `LabFolderAway` while the folder cannot be used. */
export class DocumentStore {
  constructor(
    protected readonly reach: Reach,
    protected readonly root: () => string,
  ) {}

  pathOf<T>(kind: Kind<T>, key: string): string {
    return join(this.root(), ...placeOf(kind, key));
  }

  /** A share may go on saying `absent` for a while after another workstation's write. Only `create` decides. */
  async read<T>(kind: Kind<T>, key: string): Promise<Reading<T>> {
    return only(await this.readAll(kind, [key]));
  }

  async readAll<T>(kind: Kind<T>, keys: readonly string[]): Promise<Reading<T>[]> {
    const root = this.root();
    const answers = await this.call(
      root,
      keys.map((key) => ({ do: 'read', at: placeOf(kind, key) })),
    );
    return keys.map((key, index) => readingAt(root, kind, key, answers[index]));
  }

  /** Of all who try, on any workstation, one wins. */
  async create<T>(kind: Kind<T>, key: string, value: T): Promise<Creation<T>> {
    return only(await this.createAll(kind, [{ key, value }]));
  }

  /** With `inOrder` they are made one after another, and the first that loses is the last of the answers. */
  async createAll<T>(
    kind: Kind<T>,
    entries: readonly Entry<T>[],
    { inOrder = false } = {},
  ): Promise<Creation<T>[]> {
    const root = this.root();
    const answers = await this.call(root, writesOf('create', kind, entries), inOrder);
    return entries
      .slice(0, answers.length)
      .map(({ key }, index) =>
        answers[index]?.is === 'done'
          ? { won: true }
          : { won: false, found: readingAt(root, kind, key, answers[index]) },
      );
  }

  /** Replaces whatever is there, whole. */
  write<T>(kind: Kind<T>, key: string, value: T): Promise<void> {
    return this.writeAll(kind, [{ key, value }]);
  }

  async writeAll<T>(kind: Kind<T>, entries: readonly Entry<T>[]): Promise<void> {
    await this.call(this.root(), writesOf('write', kind, entries));
  }

  /** Absent ones are no fault. */
  async removeAll<T>(kind: Kind<T>, keys: readonly string[]): Promise<void> {
    await this.call(
      this.root(),
      keys.map((key) => ({ do: 'remove', at: placeOf(kind, key) })),
    );
  }

  async list<T>(kind: Kind<T> & { listed: true }): Promise<(Readable<T> | Unreadable)[]> {
    const root = this.root();
    const folder = placeOf(kind, '').slice(0, -1);
    const listing = only(await this.call(root, [{ do: 'list', at: folder }]));
    const names = (listing.is === 'names' ? listing.names : []).filter((name) => !isHidden(name)).sort();
    const answers = await this.call(
      root,
      names.map((name) => ({ do: 'read', at: [...folder, name] })),
    );
    return names
      .map((name, index) => {
        const path = join(root, ...folder, name);
        return readingOf(kind, path, answers[index], (key) => placeOf(kind, key).at(-1) === basename(path));
      })
      .filter((found) => found.state !== 'absent');
  }

  private async call(root: string, calls: Call[], inOrder = false): Promise<Answer[]> {
    const answers: Answer[] = [];
    const step = inOrder ? CALLS_A_TRIP.inOrder : CALLS_A_TRIP.atOnce;
    for (let from = 0; from < calls.length; from += step) {
      answers.push(...(await this.reach.call(root, calls.slice(from, from + step), inOrder)));
      if (inOrder && answers.at(-1)?.is !== 'done') break;
    }
    return answers;
  }
}

function writesOf<T>(how: 'create' | 'write', kind: Kind<T>, entries: readonly Entry<T>[]): Call[] {
  return entries.map((entry) => ({ do: how, at: placeOf(kind, entry.key), text: textOf(kind, entry) }));
}

function readingAt<T>(root: string, kind: Kind<T>, key: string, answer: Answer | undefined): Reading<T> {
  return readingOf(kind, join(root, ...placeOf(kind, key)), answer, (found) => found === key);
}

function only<T>([one]: T[]): T {
  if (one === undefined) throw new Error('The lab folder gave no answer to a call');
  return one;
}
