import { dialog } from 'electron';
import { join } from 'node:path';
import type { OutgoingSubject } from '../../../shared/ipc/outgoing';
import { saveExport } from '../../support/export-file';
import type { Context } from './context';
import type { HandlersOf } from './dispatch';

export function outgoingHandlers({ workspaces, window }: Context): HandlersOf<'outgoing'> {
  const view = ({ of, id }: OutgoingSubject) =>
    workspaces.engine()[of === 'draft' ? 'drafts' : 'folders'].outgoing(id);
  return {
    'outgoing:view': view,
    async 'outgoing:save'(subject) {
      const report = await view(subject);
      const { canceled, filePath } = await dialog.showSaveDialog(window, {
        defaultPath: join(
          workspaces.preferences.current().lastSaveFolder ?? '',
          'what-leaves-this-computer.pdf',
        ),
        title: 'Save what leaves this computer',
        filters: [{ name: 'PDF', extensions: ['pdf'] }],
        properties: ['createDirectory', 'showOverwriteConfirmation'],
      });
      if (canceled) return null;
      const { outgoingPdf } = await import('../../records/outgoing-pdf');
      return saveExport('outgoing', filePath, await outgoingPdf(report, new Date()));
    },
  };
}
