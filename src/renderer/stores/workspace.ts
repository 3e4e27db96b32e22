import { createContext } from 'svelte';
import type { AppState } from '../../shared/ipc';
import type { LockableOption, LockedOptions } from '../../shared/locked-options';
import type { Notice } from '../../shared/notice';
import type { ScreenId } from '../../shared/screens';
import { call } from '../bridge';
import { Downloads } from './downloads.svelte';
import { Forms } from './forms.svelte';
import { Intake } from './intake';
import { Navigation } from './navigation.svelte';
import { ON_SCREEN_MS, Query } from './query.svelte';
import { Task } from './task.svelte';

const NOTICE_SCREENS: Partial<Record<Notice['type'], ScreenId>> = {
  'signed-out': 'account',
  'sign-in-ending': 'account',
  'credits-low': 'account',
  'disk-low': 'today',
  'notify-failing': 'settings',
};
const IN_STATUS_BAR_MS = 5 * 60_000;

/** What the screens share. It is made anew when practice mode changes, since the ledger is then another one. */
export class Workspace {
  readonly navigation = new Navigation();
  readonly intake = new Intake(this.navigation);
  readonly downloads = new Downloads();
  readonly forms = new Forms();
  readonly signIn = new Task();
  readonly drafts = new Query(() => call('drafts:list'), { topics: ['drafts'] });
  readonly queue = new Query(() => call('queue:summary'), { topics: ['queue'] });
  readonly needs = new Query(() => call('overview:needs'), { topics: ['overview'] });
  readonly unread = new Query(() => call('activity:unread'), { topics: ['activity'] });
  readonly #settings = new Query(() => call('settings:view'), { topics: ['settings'] });
  readonly signIns = new Query(() => call('account:sign-ins'), {
    topics: ['app', 'queue', 'folders'],
    everyMs: ON_SCREEN_MS,
  });
  readonly account;
  readonly credits;

  constructor(private readonly appState: () => AppState) {
    const forUser = {
      // Two services may give one id to two people.
      subject: () => [this.user?.userId, this.user?.signedInAt],
      enabled: () => this.user !== null,
      everyMs: IN_STATUS_BAR_MS,
    };
    this.account = new Query(() => call('account:get', { fresh: false, userId: this.user?.userId }), {
      ...forUser,
      topics: ['app', 'drafts'],
    });
    this.credits = new Query(() => call('account:credits', { userId: this.user?.userId }), {
      ...forUser,
      topics: ['jobs'],
      isSaved: ({ stale }) => stale !== null,
    });
  }

  get app(): AppState {
    return this.appState();
  }

  get user() {
    return this.app.signIn.state === 'signed-in' ? this.app.signIn : null;
  }

  get lockedOptions(): LockedOptions {
    return this.#settings.value?.lockedOptions ?? {};
  }

  get hasLabFolder(): boolean {
    return Boolean(this.#settings.value?.values.labFolder);
  }

  /** Who has locked an option for every analysis, if anyone. */
  lockOf(option: LockableOption): string | undefined {
    return option in this.lockedOptions ? 'your administrator' : undefined;
  }

  /** The draft on the screen, if any. */
  get openDraftId(): string | undefined {
    const { screen, draftId } = this.navigation;
    const drafts = screen === 'new-analysis' ? this.drafts.value : undefined;
    return (drafts?.find(({ id }) => id === draftId) ?? drafts?.[0])?.id;
  }

  /** Opens the run that a notice is about, else the screen where it can be put right. */
  async show({ id, type }: Notice): Promise<void> {
    const key = await call('overview:key-of', { noticeId: id }).catch(() => null);
    if (key === null) this.navigation.open(NOTICE_SCREENS[type] ?? 'folders');
    else this.navigation.openRun({ key });
  }

  beginSignIn({ switchUser } = { switchUser: false }): Promise<void> {
    return this.signIn.run(() => call('sign-in:begin', { switchUser }));
  }
}

export const [getWorkspace, setWorkspace] = createContext<Workspace>();
