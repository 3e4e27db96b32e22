import { app, shell } from 'electron';
import { Failure } from '../../support/errors';
import { announce, announcementsOf } from '../announcements';
import type { Context } from './context';
import { errorForWindow, type HandlersOf } from './dispatch';

export function appHandlers({ workspaces, signIn, notifier, push, quit }: Context): HandlersOf<'app'> {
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
      return {
        version: app.getVersion(),
        dataFolder: workspaces.home,
        firstRun: !failed && shown.settings.current().service === null,
        practice: practising,
        realFolders: workspaces.realFolders(),
        signIn: status,
        signingIn: signIn.underWay,
        startupFailure: failure && errorForWindow(failure),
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
  };
}
