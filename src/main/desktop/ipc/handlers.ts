import { openInBrowser } from '../browser';
import { SignInFlow } from '../sign-in-flow';
import { accountHandlers } from './account';
import { activityHandlers } from './activity';
import { alertHandlers } from './alerts';
import { appHandlers } from './app';
import { auditHandlers } from './audit';
import type { Context } from './context';
import { diagnosticsHandlers } from './diagnostics';
import type { Handlers } from './dispatch';
import { draftHandlers } from './drafts';
import { folderHandlers } from './folders';
import { hostIndexHandlers } from './host-indexes';
import { jobHandlers } from './jobs';
import { labHandlers } from './lab';
import { outgoingHandlers } from './outgoing';
import { overviewHandlers } from './overview';
import { practiceHandlers } from './practice';
import { preferenceHandlers } from './preferences';
import { presetHandlers } from './presets';
import { queueHandlers } from './queue';
import { recordHandlers } from './records';
import { settingsHandlers } from './settings';
import { signInHandlers } from './sign-in';

export function createHandlers(shell: Omit<Context, 'signIn'>): Handlers {
  const context = { ...shell, signIn: new SignInFlow(openInBrowser) };
  for (const { changed } of [context.signIn, context.notifier]) {
    changed.on(() => {
      context.push('app', undefined);
    });
  }
  return {
    ...appHandlers(context),
    ...activityHandlers(context),
    ...settingsHandlers(context),
    ...preferenceHandlers(context),
    ...practiceHandlers(context),
    ...signInHandlers(context),
    ...accountHandlers(context),
    ...draftHandlers(context),
    ...queueHandlers(context),
    ...jobHandlers(context),
    ...folderHandlers(context),
    ...recordHandlers(context),
    ...presetHandlers(context),
    ...hostIndexHandlers(context),
    ...outgoingHandlers(context),
    ...overviewHandlers(context),
    ...auditHandlers(context),
    ...labHandlers(context),
    ...alertHandlers(context),
    ...diagnosticsHandlers(context),
  };
}
