import { pickToSave } from '../pickers';
import type { Context } from './context';
import type { HandlersOf } from './dispatch';

export function auditHandlers({ workspaces, window }: Context): HandlersOf<'audit'> {
  return {
    'audit:list': ({ page }) => workspaces.engine().audit.list(page),
    'audit:verify': () => workspaces.engine().audit.verify(),
    async 'audit:export'() {
      const { audit } = workspaces.engine();
      const filePath = await pickToSave(window, workspaces.preferences, 'readlift-audit.jsonl', {
        title: 'Export the audit log',
        filters: [
          { name: 'JSON lines', extensions: ['jsonl'] },
          { name: 'CSV', extensions: ['csv'] },
        ],
      });
      return filePath === null ? null : audit.export(filePath);
    },
  };
}
