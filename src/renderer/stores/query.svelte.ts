import { untrack } from 'svelte';
import { on } from 'svelte/events';
import type { Topic } from '../../shared/ipc';
import { bridge, messageOf } from '../bridge';
import { inNextRound } from './rounds';

/** How often a screen asks for what can change at the service without a word to Readlift. */
export const ON_SCREEN_MS = 30_000;
const FIRST_RETRY_MS = 2000;
/** These are pushed several times a second during an upload. */
const PROGRESS: readonly Topic[] = ['queue', 'overview'];

type Options<T> = {
  /** Pushed topics that make the value stale. */
  topics?: Topic[];
  /** Reads what the request depends on; it is asked again when that changes, and the old value stays meanwhile. */
  key?: () => unknown;
  /** The same, where the old value would be a lie: whose it is, or what it was filtered by. It is dropped at once. */
  subject?: () => unknown;
  /** While false, there is no value and nothing is asked. */
  enabled?: () => boolean;
  /** Asks again this often while the window shows, and sooner after a failure. */
  everyMs?: number;
  /** Whether an answer is a saved copy, which counts as a failure for `everyMs`. */
  isSaved?: (value: T) => boolean;
};

/** A value that the main process owns, kept fresh for as long as the component that made it lives. */
export class Query<T> {
  value = $state.raw<T>();
  error = $state<string | null>(null);

  readonly #load: () => Promise<T>;
  readonly #options: Options<T>;
  #active = false;
  /** The request on its way, if its answer is still wanted. */
  #pending: { again: boolean } | null = null;
  #failures = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(load: () => Promise<T>, options: Options<T> = {}) {
    const { topics = [], key, subject, enabled, everyMs } = options;
    this.#load = load;
    this.#options = options;
    const about = $derived(enabled?.() === false ? null : JSON.stringify([subject?.()]));
    const request = $derived(about === null ? null : about + JSON.stringify([key?.()]));
    let shown: string | null | undefined;

    $effect(() => {
      if (shown !== undefined && about !== shown) {
        this.value = undefined;
        this.error = null;
        this.#failures = 0;
      }
      shown = about;
      if (request === null) return;
      this.#active = true;
      untrack(this.refresh);
      const stops = topics.map((topic) =>
        bridge.on(topic, PROGRESS.includes(topic) ? this.#refreshInRound : this.refresh),
      );
      if (everyMs) stops.push(on(document, 'visibilitychange', this.#refreshIfSeen));
      return () => {
        this.#active = false;
        this.#pending = null;
        clearTimeout(this.#timer);
        for (const stop of stops) stop();
      };
    });
  }

  readonly refresh = (): void => {
    void this.#ask();
  };

  /** Takes a newer value that came as the answer to an edit. */
  set(value: T): void {
    this.value = value;
    this.error = null;
    if (!this.#pending) return;
    this.#pending = null;
    this.refresh();
  }

  /** Asks once at a time, so that steady progress can neither pile up requests nor starve the view. */
  readonly #ask = async (): Promise<void> => {
    if (this.#pending) this.#pending.again = true;
    else if (this.#active) await this.#fetch();
  };

  readonly #refreshInRound = (): void => {
    inNextRound(this.#ask);
  };

  readonly #refreshIfSeen = (): void => {
    if (!document.hidden) this.refresh();
  };

  async #fetch(): Promise<void> {
    const pending = { again: false };
    this.#pending = pending;
    clearTimeout(this.#timer);
    try {
      const value = await this.#load();
      if (this.#pending !== pending) return;
      this.value = value;
      this.error = null;
      this.#failures = this.#options.isSaved?.(value) ? this.#failures + 1 : 0;
    } catch (error) {
      if (this.#pending !== pending) return;
      this.error = messageOf(error);
      this.#failures += 1;
    }
    this.#pending = null;
    if (pending.again) this.refresh();
    else this.#planNext();
  }

  #planNext(): void {
    const { everyMs } = this.#options;
    if (!everyMs) return;
    const retryMs = Math.min(ON_SCREEN_MS, FIRST_RETRY_MS * 2 ** (this.#failures - 1));
    this.#timer = setTimeout(this.#refreshIfSeen, this.#failures > 0 ? retryMs : everyMs);
  }
}
