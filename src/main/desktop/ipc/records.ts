import { pickFolderFor, pickToSave } from '../pickers';
import type { Context } from './context';
import type { HandlersOf } from './dispatch';

export function recordHandlers({ workspaces, window }: Context): HandlersOf<'records'> {
  const records = () => workspaces.engine().records;
  return {
    'records:list': ({ range, page }) => records().list(range, page),
    'records:receipt': ({ id }) => records().receipt(id),
    'records:history': ({ text, page }) => records().history(text, page),
    'records:copies': () => records().copies.status(),
    async 'records:save'({ id, format }) {
      const own = records();
      const [filePath] = await Promise.all([
        pickToSave(window, workspaces.preferences, own.fileName(id, format), {
          title: 'Save the receipt',
          filters: [{ name: format.toUpperCase(), extensions: [format] }],
        }),
        own.refresh([id]),
      ]);
      if (filePath === null) return null;
      await own.save(id, format, filePath);
      return filePath;
    },
    'records:report': ({ month }) => workspaces.engine().reports.of(month),
    async 'records:save-report'({ month }) {
      const { reports } = workspaces.engine();
      const [filePath, report] = await Promise.all([
        pickToSave(window, workspaces.preferences, `report-${month}.csv`, {
          title: 'Save the report',
          filters: [{ name: 'CSV', extensions: ['csv'] }],
        }),
        reports.of(month),
      ]);
      return filePath === null ? null : reports.saveCsv(report, filePath);
    },
    async 'records:export'({ range }) {
      const own = records();
      const dir = await pickFolderFor(window, workspaces.preferences, 'receipts');
      return dir === null ? null : { dir, count: (await own.export(range, dir)).length };
    },
    async 'records:copy-to'({ action }) {
      const { settings } = workspaces.engine();
      const receiptsFolder =
        action === 'choose' ? await pickFolderFor(window, workspaces.preferences, 'receipts') : null;
      if (action === 'stop' || receiptsFolder !== null) await settings.save({ receiptsFolder });
    },
  };
}
