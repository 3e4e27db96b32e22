import { shell } from 'electron';
import { pickToSave } from '../pickers';
import type { Context } from './context';
import type { HandlersOf } from './dispatch';

export function diagnosticsHandlers({ workspaces, window }: Context): HandlersOf<'diagnostics'> {
  return {
    'diagnostics:run': () => workspaces.engine().diagnostics.run(),
    async 'diagnostics:save-bundle'() {
      const { diagnostics } = workspaces.engine();
      const filePath = await pickToSave(window, workspaces.preferences, 'readlift-support.zip', {
        title: 'Save a support bundle',
        filters: [{ name: 'Zip', extensions: ['zip'] }],
      });
      if (filePath === null) return null;
      const report = await diagnostics.run();
      await diagnostics.saveBundle(filePath, report);
      shell.showItemInFolder(filePath);
      return { path: filePath, report };
    },
  };
}
