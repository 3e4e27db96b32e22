import type { OutgoingSubject } from '../../../shared/ipc/outgoing';
import { saveExport } from '../../support/export-file';
import { pickToSave } from '../pickers';
import type { Context } from './context';
import type { HandlersOf } from './dispatch';

export function outgoingHandlers({ workspaces, window }: Context): HandlersOf<'outgoing'> {
  const view = ({ of, id }: OutgoingSubject) =>
    workspaces.engine()[of === 'draft' ? 'drafts' : 'folders'].outgoing(id);
  return {
    'outgoing:view': view,
    async 'outgoing:save'(subject) {
      const report = await view(subject);
      const filePath = await pickToSave(window, workspaces.preferences, 'what-leaves-this-computer.pdf', {
        title: 'Save what leaves this computer',
        filters: [{ name: 'PDF', extensions: ['pdf'] }],
      });
      if (filePath === null) return null;
      const { outgoingPdf } = await import('../../records/outgoing-pdf');
      return saveExport('outgoing', filePath, await outgoingPdf(report, new Date()));
    },
  };
}
