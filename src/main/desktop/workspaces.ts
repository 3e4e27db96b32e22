import PQueue from 'p-queue';
import { LEDGER_MIGRATED } from '../../shared/ledger';
import type { Notice } from '../../shared/notice';
import { openEngine, type Engine } from '../engine';
import { openSettings, type Settings } from '../settings/settings';
import { Emitter } from '../support/emitter';
import { Failure, messageOf } from '../support/errors';
import { openPracticeEngine, type EngineOptions } from './practice-engine';

const TOPICS = [
  'app',
  'settings',
  'activity',
  'drafts',
  'queue',
  'jobs',
  'folders',
  'overview',
  'presets',
  'host-indexes',
  'index-work',
] as const;
type RealWork = { active: number; needsYou: number; unread: number };
export type Arrival = { notice: Notice; practice: boolean };

/**
 * The real engine, the practice one once it is asked for, and which of them the window shows.
 * An engine that has started works until the app quits, whichever is shown.
 */
export class Workspaces {
  /** What the window should ask for again. */
  readonly changed = new Emitter<(typeof TOPICS)[number]>();
  /** Each new notice of either engine, whichever is shown. */
  readonly arrived = new Emitter<Arrival>();
  /** Either engine's queue, folders or sign-in changed. */
  readonly workChanged = new Emitter();
  private practice: Engine | Failure | null = null;
  private readonly switches = new PQueue({ concurrency: 1 });
  private lastRealWork = '';
  private realNeeds = 0;

  private constructor(
    private readonly options: EngineOptions,
    private readonly real: Engine | Failure,
    /** The data folder's own settings, also in practice mode. */
    readonly preferences: Settings,
  ) {}

  static async open(options: EngineOptions): Promise<Workspaces> {
    const real = await openEngine(options).catch(asFailure);
    const preferences =
      real instanceof Failure
        ? await openSettings({ home: options.home, env: {}, openFile: options.openSettingsFile })
        : real.settings;
    const workspaces = new Workspaces(options, real, preferences);
    if (workspaces.practising) workspaces.practice = await openPracticeEngine(options).catch(asFailure);
    return workspaces;
  }

  /** Call once the listeners are in place, so that the first notices are not missed. */
  start(): void {
    for (const engine of this.inUse()) this.setToWork(engine);
    if (this.practising) void this.reportRealWork();
  }

  /** The real engine, unless it could not start or has stopped for good. */
  realEngines(): Engine[] {
    return this.real instanceof Failure || this.real.failure()?.code === LEDGER_MIGRATED ? [] : [this.real];
  }

  /** The same, with the practice one while that is shown. */
  inUse(): Engine[] {
    const { shown } = this;
    return shown === this.real || shown instanceof Failure
      ? this.realEngines()
      : [...this.realEngines(), shown];
  }

  get home(): string {
    return this.options.home;
  }

  get practising(): boolean {
    return this.preferences.current().practice;
  }

  /** The engine behind the window, or why it could not start. */
  get shown(): Engine | Failure {
    return this.practising && this.practice ? this.practice : this.real;
  }

  engine(): Engine {
    const { shown } = this;
    if (shown instanceof Failure) throw shown;
    return shown;
  }

  realFailure(): Failure | null {
    return this.real instanceof Failure ? this.real : this.real.failure();
  }

  realWork(): RealWork {
    const [real] = this.realEngines();
    if (!real) return { active: 0, needsYou: 0, unread: 0 };
    const { active } = real.submissions.summary();
    return { active, needsYou: this.realNeeds, unread: real.notices.unread() };
  }

  realFolders(): number {
    return this.realFailure() ? 0 : (this.realEngines()[0]?.folders.count() ?? 0);
  }

  /** Switches take turns, so a double click starts one practice service. */
  setPractising(practice: boolean): Promise<void> {
    return this.switches.add(async () => {
      const started = practice ? await this.startPractice() : null;
      if (started instanceof Failure) throw started;
      await this.preferences.save({ practice });
      if (practice) await this.reportRealWork();
      for (const topic of TOPICS) this.changed.emit(topic);
      this.workChanged.emit();
    });
  }

  async close(): Promise<void> {
    await this.switches.onIdle();
    await Promise.all(
      [this.real, this.practice].flatMap((engine) =>
        !engine || engine instanceof Failure ? [] : engine.close(),
      ),
    );
  }

  private async startPractice(): Promise<Engine | Failure> {
    if (this.practice && !(this.practice instanceof Failure)) return this.practice;
    this.practice = await openPracticeEngine(this.options).catch(asFailure);
    if (!(this.practice instanceof Failure)) this.setToWork(this.practice);
    return this.practice;
  }

  private setToWork(engine: Engine): void {
    const forward = (
      source: { on(listener: () => void): unknown },
      ...topics: (typeof TOPICS)[number][]
    ): void => {
      source.on(() => {
        if (engine === this.shown) for (const topic of topics) this.changed.emit(topic);
        else if (engine === this.real) void this.reportRealWork();
      });
    };
    forward(engine.settings.changed, ...TOPICS);
    forward(engine.outdated, 'app');
    // Who is signed in decides a draft's lab and which analyses are listed.
    forward(engine.auth.changed, 'app', 'drafts', 'queue', 'jobs');
    forward(engine.folders.changed, 'folders');
    forward(engine.deliveries.changed, 'folders');
    forward(engine.presets.changed, 'presets');
    forward(engine.hostIndexes.changed, 'host-indexes', 'drafts');
    forward(engine.hostIndexes.progressed, 'index-work');
    forward(engine.records.copies.changed, 'settings');
    forward(engine.remoteAlerts.changed, 'settings', 'overview');
    forward(engine.labKey.changed, 'drafts');
    forward(engine.labNews.heard, 'jobs');
    forward(engine.drafts.changed, 'drafts');
    forward(engine.submissions.changed, 'queue');
    forward(engine.jobs.changed, 'jobs', 'queue');
    forward(engine.notices.changed, 'activity');
    for (const news of [
      engine.auth.changed,
      engine.submissions.changed,
      engine.folders.changed,
      engine.jobs.changed,
      engine.deliveries.changed,
      engine.notices.changed,
      engine.overview.changed,
      engine.labNews.changed,
      engine.outdated,
    ]) {
      forward(news, 'overview');
      news.on(() => {
        this.workChanged.emit();
      });
    }
    engine.notices.arrived.on((notice) => {
      this.arrived.emit({ notice, practice: engine !== this.real });
    });
    engine.start('The Readlift app');
  }

  /** Practice mode shows real work as a notice, which changes with its counts and not with its progress. */
  private async reportRealWork(): Promise<void> {
    const [real] = this.realEngines();
    try {
      this.realNeeds = (await real?.overview.needs())?.length ?? 0;
      const work = JSON.stringify([this.realWork(), this.realFolders(), this.realFailure()?.message]);
      if (work !== this.lastRealWork) this.changed.emit('app');
      this.lastRealWork = work;
    } catch (error) {
      real?.log.warn('The real work could not be counted', { cause: messageOf(error) });
    }
  }
}

function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  return new Failure('start-failed', `Readlift could not start its work: ${messageOf(error)}`, 'failed', {
    cause: error,
  });
}
