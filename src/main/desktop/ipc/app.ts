import { app, shell } from 'electron';
import { TOO_OLD } from '../../../shared/settings';
import { Failure } from '../../support/errors';
import { announce, announcementsOf } from '../announcements';
import { confirm } from '../confirm';
import type { Context } from './context';
import { errorForWindow, type HandlersOf } from './dispatch';

export function appHandlers({
  workspaces,
  signIn,
  notifier,
  push,
  quit,
  updates,
  window,
}: Context): HandlersOf<'app'> {
  const dismissed = new Set<string>();
  return {
    async 'app:state'() {
      const { shown, practising } = workspaces;
      const failed = shown instanceof Failure;
      const failure = failed ? shown : shown.failure();
      const status = failed ? ({ state: 'not-configured' } as const) : await shown.auth.status();
      const announcements = announcementsOf(workspaces);
      if (status.state === 'signed-in' && status.email === signIn.remark?.email)
        announcements.push(announce('info', signIn.remark.message));
      if (notifier.fault) announcements.push(announce('warning', notifier.fault));
      // The screens stay, since settling a post may need a sign-in, and results can still be fetched.
      const isTooOld = failure?.code === TOO_OLD;
      return {
        version: app.getVersion(),
        dataFolder: workspaces.home,
        firstRun: !failed && shown.settings.current().service === null,
        practice: practising,
        realFolders: workspaces.realFolders(),
        signIn: status,
        signingIn: signIn.underWay,
        startupFailure: failure && !isTooOld ? errorForWindow(failure) : null,
        tooOld: isTooOld ? failure.message : null,
        update: updates?.view() ?? null,
        announcements: announcements.filter(({ id }) => !dismissed.has(id)),
      };
    },
    'app:dismiss-announcement'({ id }) {
      dismissed.add(id);
      push('app', undefined);
    },
    'app:show-data-folder'() {
      shell.showItemInFolder(workspaces.home);
    },
    'app:quit': quit,
    'app:look-for-update'() {
      updates?.lookNow();
    },
    async 'app:install-update'() {
      // The page cannot answer a native dialog, so it alone can never run an installer.
      await updates?.install((version) =>
        confirm(window, {
          type: 'question',
          message: `Install Readlift ${version} now?`,
          detail:
            'Readlift closes, installs the update and opens again. Uploads and watched folders carry on from where they were. Your computer may ask for an administrator.',
          no: 'Not now',
          yes: 'Install and restart',
        }),
      );
    },
  };
}
