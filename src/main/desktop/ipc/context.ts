import type { BrowserWindow } from 'electron';
import type { Log } from '../../support/log';
import type { Notifier } from '../notifier';
import type { SignInFlow } from '../sign-in-flow';
import type { Updates } from '../updates/updates';
import type { Push } from '../window';
import type { Workspaces } from '../workspaces';

/** What handlers work with. */
export type Context = {
  workspaces: Workspaces;
  window: BrowserWindow;
  push: Push;
  signIn: SignInFlow;
  notifier: Notifier;
  /** Null when the real engine could not start. */
  updates: Updates | null;
  quit: () => void;
  log: Log;
};
