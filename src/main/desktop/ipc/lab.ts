import { pickFolderFor } from '../pickers';
import type { Context } from './context';
import type { HandlersOf } from './dispatch';

export function labHandlers({ workspaces, window }: Context): HandlersOf<'lab'> {
  return {
    'lab:view'() {
      const { labFolder, labNews } = workspaces.engine();
      const condition = labNews.condition();
      return {
        path: labFolder.path(),
        problem: condition?.away ?? condition?.key ?? null,
        isReplaced: labFolder.failure()?.isReplaced() ?? false,
      };
    },
    'lab:workstations': () => workspaces.engine().labNews.workstations(),
    async 'lab:change'({ action }) {
      const { labFolder } = workspaces.engine();
      if (action === 'start-again') return labFolder.startAgain();
      if (action === 'stop') return labFolder.choose(null);
      const path = await pickFolderFor(window, workspaces.preferences, 'lab');
      if (path !== null) await labFolder.choose(path);
    },
  };
}
