import { createContext } from 'svelte';
import type { AppState } from '../../shared/ipc';
import type { LockableOption, LockedOptions } from '../../shared/locked-options';
import type { Notice } from '../../shared/notice';
import { call } from '../bridge';
import { Downloads } from './downloads.svelte';
import { Forms } from './forms.svelte';
import { Intake } from './intake';
import { Navigation } from './navigation.svelte';
import { Query } from './query.svelte';
import { Task } from './task.svelte';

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
  readonly account;
  readonly credits;

  constructor(private readonly appState: () => AppState) {
    const forUser = { key: () => this.user?.userId, enabled: () => this.user !== null };
    this.account = new Query(() => call('account:get', { fresh: false }), {
      ...forUser,
      topics: ['app', 'drafts'],
    });
    this.credits = new Query(() => call('account:credits'), { ...forUser, topics: ['jobs'] });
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

  /** Opens what a notice is about. A run with no submission yet is known only by its folder. */
  show({ type, submission, path }: Notice): void {
    const { navigation } = this;
    const remedy = this.needs.value?.find((need) => path !== null && need.path === path)?.remedy;
    if (type === 'signed-out' || type === 'sign-in-ending' || type === 'credits-low')
      navigation.open('account');
    else if (submission) navigation.openRun({ submissionId: submission.id });
    else if (remedy && 'key' in remedy) navigation.openRun({ key: remedy.key });
    else navigation.open(type === 'disk-low' ? 'today' : 'folders');
  }

  beginSignIn({ switchUser } = { switchUser: false }): Promise<void> {
    return this.signIn.run(() => call('sign-in:begin', { switchUser }));
  }
}

export const [getWorkspace, setWorkspace] = createContext<Workspace>();
