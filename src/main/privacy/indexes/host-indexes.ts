import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import {
  describeSelfTest,
  hostIndexView,
  HUMAN,
  isSameIndexName,
  PUBLISHED_INDEX,
  recognisesHuman,
  type HostIndexView,
  type IndexProgress,
  type IndexWork,
} from '../../../shared/host-indexes';
import { secureUrl } from '../../http/network-failure';
import { RequestFailure, type Transport } from '../../http/transport';
import type { Ledger } from '../../ledger/ledger';
import type { Clock } from '../../support/clock';
import { Emitter } from '../../support/emitter';
import { Failure, fileCause } from '../../support/errors';
import { ensureFolder, moveFile, removeFile } from '../../support/files';
import { tryLock } from '../../support/lock';
import { buildInThread } from './build';
import type { BuildJob } from './build-worker';
import { readCatalogue, tableIn, writeCatalogue, type Entry } from './catalogue';
import { countIn, indexBytes } from './deacon';
import { digestOf } from './digest';
import { download } from './download';
import { checkedName } from './name';
import { confirmRoom } from './room';
import { examine } from './source';

type HostIndexPorts = {
  ledger: Ledger;
  transport: Transport;
  clock: Clock;
  workerPath: string;
};

const LOOK_EVERY_MS = 2000;
const PROGRESS_EVERY_MS = 200;
const DOWNLOAD = 'download-';

/** The host indexes in the data folder. Every answer is read afresh, since any process may change them. */
export class HostIndexes {
  /** An index came or went, in this process or another. */
  readonly changed = new Emitter();
  readonly progressed = new Emitter();
  private readonly folder: string;
  private readonly looking: NodeJS.Timeout;
  private seen: string;
  private doing: IndexWork | null = null;
  private toldAt = 0;
  private running: { stopper: AbortController; done: Promise<unknown> } | null = null;

  constructor(
    private readonly ports: HostIndexPorts,
    home: string,
  ) {
    this.folder = join(home, 'host-indexes');
    this.seen = this.state();
    this.looking = setInterval(this.look.bind(this), LOOK_EVERY_MS).unref();
  }

  list(): HostIndexView[] {
    return this.entries().map((entry) => hostIndexView.parse(entry));
  }

  /** Case does not matter. */
  find(name: string): HostIndexView | null {
    return this.list().find((index) => isSameIndexName(index.name, name)) ?? null;
  }

  /** Null once the index is gone: work that needs it must wait, and never go without. */
  tablePath(sha256: string): string | null {
    const path = tableIn(this.folder, sha256);
    return existsSync(path) ? path : null;
  }

  /** Reads all of its table. */
  async isWhole({ sha256 }: HostIndexView): Promise<boolean> {
    const digest = await digestOf(tableIn(this.folder, sha256), 'sha256').catch(() => null);
    return this.entries().some((entry) => entry.sha256 === sha256 && entry.tableSha256 === digest);
  }

  /** What this process is adding. */
  work(): IndexWork | null {
    return this.doing;
  }

  /** Replaces an index of that name. */
  async add(given: string, path: string): Promise<HostIndexView> {
    const name = checkedName(given);
    return this.alone((signal) => this.install(name, path, { label: path, md5: null }, signal));
  }

  async fetch(mirror: { url?: string; md5?: string } = {}): Promise<HostIndexView> {
    const { url = PUBLISHED_INDEX.url } = mirror;
    const md5 = (mirror.md5 ?? PUBLISHED_INDEX.md5).toLowerCase();
    if (!/^[0-9a-f]{32}$/.test(md5))
      throw new Failure('bad-md5', 'Give the MD5 as 32 hexadecimal digits.', 'input');
    const label = labelOf(url);
    const path = join(this.folder, DOWNLOAD + md5);
    const admit = async (header: Buffer, statedSize: number | null, onDisk: number): Promise<number> => {
      const keys = countIn(header, statedSize, label);
      await confirmRoom(this.folder, keys, indexBytes(keys) - onDisk);
      return indexBytes(keys);
    };
    return this.alone(async (signal) => {
      const onProgress = (done: number, total: number): void => {
        this.report(HUMAN, { step: 'downloading', done, total });
      };
      onProgress(0, 0);
      await this.delete((file) => file.startsWith(DOWNLOAD) && file !== basename(path));
      try {
        const { transport, clock } = this.ports;
        await download({ transport, clock, url, path, signal, admit, onProgress });
        const added = await this.install(HUMAN, path, { label, md5 }, signal);
        await removeFile(path);
        return added;
      } catch (error) {
        // Only bytes that are known to be wrong are given up. The next fetch builds on any others.
        if (error instanceof Failure && (error.kind === 'input' || error.code === 'index-checksum'))
          await removeFile(path);
        if (!(error instanceof RequestFailure) || error.facts.retry === 'fatal') throw error;
        throw new Failure(
          error.code,
          `${error.message} The next download carries on where this one stopped.`,
        );
      }
    });
  }

  remove(name: string): Promise<HostIndexView> {
    return this.alone(async () => {
      const found = this.find(name);
      if (!found) {
        const names = this.list().map((index) => `“${index.name}”`);
        const known = names.length > 0 ? `Choose one of ${names.join(', ')}.` : 'None has been added.';
        throw new Failure('unknown-host-index', `There is no host index called “${name}”. ${known}`, 'input');
      }
      this.record('host-index-removed', found);
      await writeCatalogue(this.folder, this.others(name));
      return found;
    });
  }

  async stop(): Promise<void> {
    this.running?.stopper.abort(new Failure('index-stopped', 'Adding the index was stopped.'));
    await this.running?.done;
  }

  close(): Promise<void> {
    clearInterval(this.looking);
    return this.stop();
  }

  private async install(
    name: string,
    path: string,
    origin: Pick<BuildJob, 'label' | 'md5'>,
    signal: AbortSignal,
  ): Promise<HostIndexView> {
    const source = await examine(path, origin.label);
    await confirmRoom(this.folder, source.keys);
    const job = { ...origin, source, tablePath: join(this.folder, 'untested') };
    const built = await buildInThread(this.ports.workerPath, job, this.report.bind(this, name), signal);
    const entry = { name, ...built, recognisesHuman: recognisesHuman(built.selfTest) };
    if (isSameIndexName(name, HUMAN) && (!entry.recognisesHuman || built.selfTest.microbial.matched > 0)) {
      const message = `${origin.label} cannot have the name “${HUMAN}”. ${describeSelfTest(built.selfTest)} Check that it is the right file; for another host, give it another name.`;
      throw new Failure('not-human', message, 'input');
    }
    await moveFile(job.tablePath, tableIn(this.folder, built.sha256));
    this.record('host-index-added', entry);
    await writeCatalogue(this.folder, [...this.others(name), entry]);
    return hostIndexView.parse(entry);
  }

  /** One change at a time among all processes, so whatever else lies in the folder was left behind. */
  private async alone<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const lock = tryLock(`${this.folder}.lock`);
    if (!lock)
      throw new Failure('index-busy', 'A host index is being added. Try again when that is done.', 'busy');
    const stopper = new AbortController();
    const result = ensureFolder(this.folder, 0o700)
      .then(() => this.sweep())
      .then(() => work(stopper.signal))
      .catch((error: unknown) => {
        stopper.signal.throwIfAborted();
        if (error instanceof Failure) throw error;
        const message = `The host indexes in ${this.folder} could not be changed, because ${fileCause(error)}. Put that right, and try again.`;
        throw new Failure('index-not-changed', message, 'failed', { cause: error });
      })
      .finally(async () => {
        await this.sweep().catch(() => undefined);
        lock.release();
        this.running = this.doing = null;
        this.look();
        this.progressed.emit();
      });
    this.running = { stopper, done: result.catch(() => undefined) };
    return result;
  }

  /** Deletes the tables that are not listed: replaced, removed, refused or half built. */
  private async sweep(): Promise<void> {
    const tables = readCatalogue(this.folder).map(({ sha256 }) => basename(tableIn(this.folder, sha256)));
    await this.delete((file) => /^untested|\.table$/.test(file) && !tables.includes(file));
  }

  private async delete(isUnwanted: (file: string) => boolean): Promise<void> {
    for (const file of (await readdir(this.folder)).filter(isUnwanted))
      await rm(join(this.folder, file), { recursive: true, force: true });
  }

  private others(name: string): Entry[] {
    return readCatalogue(this.folder).filter((entry) => !isSameIndexName(entry.name, name));
  }

  private entries(): Entry[] {
    try {
      return readCatalogue(this.folder);
    } catch {
      return [];
    }
  }

  private record(type: 'host-index-added' | 'host-index-removed', { name, sha256 }: HostIndexView): void {
    const { ledger } = this.ports;
    ledger.durably(() => {
      ledger.record({ type, data: { name, sha256 } });
    });
  }

  private report(name: string, progress: IndexProgress): void {
    const isNews = progress.step !== this.doing?.step || performance.now() - this.toldAt > PROGRESS_EVERY_MS;
    this.doing = { name, ...progress };
    if (!isNews) return;
    this.toldAt = performance.now();
    this.progressed.emit();
  }

  private state(): string {
    return JSON.stringify(this.entries().map(({ name, sha256 }) => [name, sha256, this.tablePath(sha256)]));
  }

  private look(): void {
    const before = this.seen;
    this.seen = this.state();
    if (this.seen !== before) this.changed.emit();
  }
}

/** Without its query or password, which may be secrets. */
function labelOf(url: string): string {
  try {
    const { origin, pathname } = secureUrl(url);
    return origin + pathname;
  } catch {
    throw new Failure(
      'insecure-address',
      'Give the index’s whole address, beginning with https://.',
      'input',
    );
  }
}
