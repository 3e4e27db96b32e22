import { app, shell } from 'electron';
import { Failure } from '../../support/errors';
import { announcementsOf } from '../announcements';
import type { Context } from './context';
import { errorForWindow, type HandlersOf } from './dispatch';

export function appHandlers({ workspaces, signIn, push, quit }: Context): HandlersOf<'app'> {
  const dismissed = new Set<string>();
  return {
    async 'app:state'() {
      const { shown, practising } = workspaces;
      const failed = shown instanceof Failure;
      const failure = failed ? shown : shown.failure();
      return {
        version: app.getVersion(),
        dataFolder: workspaces.home,
        firstRun: !failed && shown.settings.current().service === null,
        practice: practising,
        realFolders: workspaces.realFolders(),
        signIn: failed ? { state: 'not-configured' } : await shown.auth.status(),
        signingIn: signIn.underWay,
        startupFailure: failure && errorForWindow(failure),
        announcements: announcementsOf(workspaces).filter(({ id }) => !dismissed.has(id)),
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
