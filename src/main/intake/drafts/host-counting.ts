/** Counts a draft's host reads in the background, one file or pair at a time. Nothing is written. */
import { addAbortListener } from 'node:events';
import { included, type DraftFile, type DraftSample } from '../../../shared/draft-sample';
import type { HostCounts } from '../../../shared/privacy';
import { warningProblem, type Problem } from '../../../shared/problem';
import { sumOf } from '../../support/collections';
import { SlowEmitter } from '../../support/emitter';
import { Failure, fileCause } from '../../support/errors';
import { readTogether } from './examination';
import type { Foresight } from './outgoing';

const NEWS_MS = 500;

const keyOf = (files: readonly DraftFile[]): string =>
  files.map(({ fingerprint, mtimeMs, path }) => `${fingerprint} ${String(mtimeMs)} ${path}`).join('\n');

export class HostCounting {
  readonly changed = new SlowEmitter(NEWS_MS);
  /** Text says why a file could not be counted. */
  private readonly found = new Map<string, HostCounts | string>();
  private readonly controller = new AbortController();
  private waiting = new Map<string, DraftFile[]>();
  private followed: readonly DraftSample[] = [];
  private running: Promise<void> | null = null;

  constructor(
    private readonly foresight: Pick<Foresight, 'countHost'>,
    readonly hostSha256: string,
  ) {}

  get isCounting(): boolean {
    return this.running !== null;
  }

  /** Takes on what it has not yet counted of those samples that will be sent. */
  follow(samples: readonly DraftSample[]): void {
    if (samples === this.followed) return;
    this.followed = samples;
    const units = included(samples).flatMap(({ files }) => readTogether(files));
    this.waiting = new Map(units.map((files) => [keyOf(files), files]));
    for (const key of this.found.keys()) this.waiting.delete(key);
    if (this.waiting.size > 0) this.running ??= this.run();
  }

  /** Waits until all is counted or the signal aborts, and then closes. */
  async done(signal?: AbortSignal): Promise<void> {
    const listener =
      signal &&
      addAbortListener(signal, () => {
        this.close();
      });
    await this.running;
    listener?.[Symbol.dispose]();
    this.close();
    signal?.throwIfAborted();
  }

  /** Null until all of its files have been counted. */
  countsOf({ files }: DraftSample): HostCounts | null {
    const found = readTogether(files).map((unit) => this.found.get(keyOf(unit)));
    const counts = found.filter((own) => typeof own === 'object');
    if (counts.length === 0 || counts.length < found.length) return null;
    return {
      readsIn: sumOf(counts, ({ readsIn }) => readsIn),
      readsRemoved: sumOf(counts, ({ readsRemoved }) => readsRemoved),
    };
  }

  problemsOf(samples: readonly DraftSample[]): Problem[] {
    const cause = samples
      .flatMap(({ files }) => readTogether(files).map((unit) => this.found.get(keyOf(unit))))
      .find((own) => typeof own === 'string');
    const emptied = samples.filter((sample) => {
      const counts = this.countsOf(sample);
      return counts && !sample.topUp && counts.readsIn === counts.readsRemoved;
    });
    return [
      ...(cause ? [warningProblem('host-not-counted', `Host reads could not be counted. ${cause}`)] : []),
      ...emptied.map(({ name, files }) =>
        warningProblem(
          'only-host-reads',
          `${name} has only host reads, so nothing of it will be sent.`,
          files[0]?.path,
        ),
      ),
    ];
  }

  close(): void {
    this.waiting.clear();
    this.controller.abort();
    this.changed.close();
  }

  private async run(): Promise<void> {
    const { signal } = this.controller;
    for (let [next] = this.waiting; next && !signal.aborted; [next] = this.waiting) {
      const [key, files] = next;
      const paths = files.toSorted((a, b) => (a.mate ?? 0) - (b.mate ?? 0)).map(({ path }) => path);
      this.found.set(
        key,
        await this.foresight
          .countHost(paths, this.hostSha256, signal)
          .catch((error: unknown) =>
            error instanceof Failure
              ? error.message
              : `${paths.join(' or ')} cannot be read because ${fileCause(error)}.`,
          ),
      );
      this.waiting.delete(key);
      this.changed.emitSoon();
    }
    this.running = null;
  }
}
