/** Fetches what the policy's feed offers, and installs it when a person agrees and no post is in doubt. */
import type { AppUpdater, UpdateDownloadedEvent } from 'electron-updater';
import { rm } from 'node:fs/promises';
import type { UpdateView } from '../../../shared/update';
import type { Engine } from '../../engine';
import { RequestFailure } from '../../http/transport';
import { Chore } from '../../support/chore';
import { Emitter } from '../../support/emitter';
import { Failure, fileCause, systemCode } from '../../support/errors';
import { FeedClient, sha512Of, type Look } from './feed-client';
import type { Installation } from './updater';

const LOOK_EVERY_MS = 6 * 3_600_000;

export class Updates {
  readonly changed = new Emitter();
  private readonly chore: Chore;
  private progress: UpdateView | null = null;
  private updater: AppUpdater | undefined;
  private downloaded: UpdateDownloadedEvent | undefined;
  private look: Look = { feed: '', signal: AbortSignal.abort() };
  private feed: string | undefined;
  private feedChanged = new AbortController();
  private isAsking = false;

  constructor(
    private readonly engine: Pick<Engine, 'home' | 'log' | 'settings' | 'network' | 'submissions'>,
    private readonly installation: Installation,
  ) {
    const plan = { name: 'Looking for an update', everyMs: LOOK_EVERY_MS, log: engine.log };
    this.chore = new Chore(plan, (signal) => this.fetch(signal));
  }

  start(): void {
    const { settings, submissions } = this.engine;
    this.followPolicy();
    settings.policy.changed.on(() => {
      this.followPolicy();
    });
    submissions.changed.on(() => {
      const { progress } = this;
      if (progress?.state !== 'ready') return;
      const inDoubt = submissions.postInDoubt();
      if (inDoubt !== progress.inDoubt) this.show({ ...progress, inDoubt });
    });
    this.chore.start();
  }

  view(): UpdateView | null {
    return this.progress;
  }

  lookNow(): void {
    if (this.progress?.state === 'failed') this.show(null);
    this.chore.nudge();
  }

  async install(agrees: (version: string) => Promise<boolean>): Promise<void> {
    const { submissions } = this.engine;
    const { updater, downloaded, feed } = this;
    const isReady = (): boolean =>
      this.progress?.state === 'ready' && this.downloaded === downloaded && this.feed === feed;
    if (this.isAsking || !updater || !downloaded || !isReady()) return;
    this.isAsking = true;
    try {
      if (submissions.postInDoubt() !== null || !(await agrees(downloaded.version))) return;
      await this.confirmWhole(downloaded);
    } finally {
      this.isAsking = false;
    }
    // The policy may have changed while the question was open, or a post begun.
    if (!isReady() || !submissions.stopPostsForUpdate(downloaded.version)) return;
    this.show({ state: 'installing', version: downloaded.version });
    updater.quitAndInstall(true, true);
  }

  close(): Promise<void> {
    return this.chore.stop();
  }

  /** What came from another feed, or is on its way from one, is dropped. */
  private followPolicy(): void {
    const { policy } = this.engine.settings;
    const feed = policy.breakage() ? undefined : policy.current.updateUrl;
    if (feed !== this.feed && this.progress?.state !== 'installing') {
      this.feed = feed;
      this.feedChanged.abort();
      this.feedChanged = new AbortController();
      this.show(null);
    }
    this.chore.nudge();
  }

  private async fetch(closing: AbortSignal): Promise<void> {
    const { feed } = this;
    if (feed === undefined || this.isAsking || this.progress?.state === 'installing') return;
    const signal = AbortSignal.any([closing, this.feedChanged.signal]);
    this.look = { feed, signal };
    const show = (progress: UpdateView | null): void => {
      if (!signal.aborted && this.progress?.state !== 'installing') this.show(progress);
    };
    try {
      const updater = (this.updater ??= await this.openUpdater());
      updater.setFeedURL({ provider: 'generic', url: feed });
      const found = await updater.checkForUpdates();
      const version = found?.isUpdateAvailable ? found.updateInfo.version : null;
      if (version === null) show(null);
      else if (this.installation.kind === 'other') show({ state: 'offered', version });
      else if (this.progress?.state !== 'ready' || this.progress.version !== version) {
        show({ state: 'downloading', version });
        await updater.downloadUpdate();
        show({ state: 'ready', version, inDoubt: this.engine.submissions.postInDoubt() });
      }
    } catch (error) {
      if (signal.aborted) return;
      const message = `No update could be fetched. ${causeOf(error, feed)} If it lasts, tell IT.`;
      this.engine.log.warn(message);
      // An outage is no news, unless an update is needed or was on its way.
      const isOutage = error instanceof RequestFailure && error.facts.retry !== 'fatal';
      const isAwaited = this.engine.settings.policy.failure() !== null || this.progress !== null;
      if (this.progress?.state !== 'ready' && (!isOutage || isAwaited)) show({ state: 'failed', message });
    }
  }

  private async openUpdater(): Promise<AppUpdater> {
    const { home, network, submissions } = this.engine;
    const { createUpdater } = await import('./updater');
    const updater = createUpdater(
      this.installation,
      home,
      new FeedClient(network.transfers, () => this.look),
    );
    updater.on('update-downloaded', (event) => (this.downloaded = event));
    updater.on('error', (error) => {
      if (this.progress?.state !== 'installing') return;
      const message = `Readlift ${this.progress.version} could not be installed because ${fileCause(error)}. Ask IT to install it.`;
      submissions.abandonUpdate(message);
      this.show({ state: 'failed', message });
    });
    return updater;
  }

  /** It may have lain on the disk for weeks since it was checked. */
  private async confirmWhole({ downloadedFile, files }: UpdateDownloadedEvent): Promise<void> {
    const found = await sha512Of(downloadedFile).catch(() => null);
    if (files.some(({ sha512 }) => sha512 === found)) return;
    await rm(downloadedFile, { force: true });
    const message = `${downloadedFile} was changed or removed after it was downloaded, so nothing was installed.`;
    this.show({ state: 'failed', message });
  }

  private show(progress: UpdateView | null): void {
    this.progress = progress;
    this.changed.emit();
  }
}

/** electron-updater's own messages hold stack traces, and whatever the server sent. */
function causeOf(error: unknown, feed: string): string {
  if (error instanceof Failure) return error.message;
  const code = systemCode(error);
  if (code === 'ERR_UPDATER_INVALID_SIGNATURE') return 'Its installer is not signed by Readlift’s publisher.';
  if (code !== undefined && !code.startsWith('ERR_'))
    return `It could not be saved because ${fileCause(error)}.`;
  return `${feed} does not list a release for this computer in a form that Readlift can read.`;
}
