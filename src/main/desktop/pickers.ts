/** Every file dialog. Each is told where to open: since Electron 43 it would otherwise always be Downloads. */
import { dialog, type BrowserWindow, type OpenDialogOptions, type SaveDialogOptions } from 'electron';
import { dirname, join } from 'node:path';
import type { Settings } from '../settings/settings';
import { readFileFilters, sheetFileFilters } from './read-file-filters';

const INPUT_DIALOGS = {
  files: {
    title: 'Choose read files',
    buttonLabel: 'Add',
    properties: ['openFile', 'multiSelections'],
    filters: readFileFilters(process.platform),
  },
  folders: {
    title: 'Choose run folders',
    buttonLabel: 'Add',
    properties: ['openDirectory', 'multiSelections'],
  },
  sheet: {
    title: 'Choose a sample sheet',
    buttonLabel: 'Import',
    properties: ['openFile'],
    filters: sheetFileFilters(process.platform),
  },
} satisfies Record<string, OpenDialogOptions>;

export function pickInputs(
  window: BrowserWindow,
  preferences: Settings,
  kind: keyof typeof INPUT_DIALOGS,
): Promise<string[]> {
  return pickToOpen(window, preferences, INPUT_DIALOGS[kind]);
}

export function pickTemplatePath(window: BrowserWindow, preferences: Settings): Promise<string | null> {
  return pickToSave(window, preferences, 'sample-template.csv', {
    title: 'Save a sample sheet to fill in',
    filters: [{ name: 'CSV', extensions: ['csv'] }],
  });
}

export async function pickSaveFolder(window: BrowserWindow, preferences: Settings): Promise<string | null> {
  const [folder] = await pick(window, {
    defaultPath: preferences.current().lastSaveFolder ?? undefined,
    title: 'Choose where to save the results',
    buttonLabel: 'Save here',
    properties: ['openDirectory', 'createDirectory'],
  });
  if (folder) await remember(preferences, { lastSaveFolder: folder });
  return folder ?? null;
}

const FOLDER_TITLES = {
  watch: 'Choose the folder that the sequencer writes its runs into',
  sheets: 'Choose the folder where sample sheets are put',
  results: 'Choose where to save the results',
  lab: 'Choose the folder that your lab’s workstations share',
  receipts: 'Choose where to save the receipts',
};

export async function pickFolderFor(
  window: BrowserWindow,
  preferences: Settings,
  purpose: keyof typeof FOLDER_TITLES,
): Promise<string | null> {
  const [folder] = await pickToOpen(window, preferences, {
    title: FOLDER_TITLES[purpose],
    buttonLabel: 'Choose',
    properties: ['openDirectory', 'createDirectory'],
  });
  return folder ?? null;
}

export async function pickCaFile(window: BrowserWindow, preferences: Settings): Promise<string | null> {
  const [file] = await pickToOpen(window, preferences, {
    title: "Choose your organisation's CA certificate",
    buttonLabel: 'Trust',
    properties: ['openFile'],
    filters: [
      { name: 'Certificates', extensions: ['pem', 'crt', 'cer', 'der'] },
      { name: 'All files', extensions: ['*'] },
    ],
  });
  return file ?? null;
}

export async function pickIndexFile(window: BrowserWindow, preferences: Settings): Promise<string | null> {
  const [file] = await pickToOpen(window, preferences, {
    title: 'Choose a Deacon index, or a genome as FASTA',
    buttonLabel: 'Add',
    properties: ['openFile'],
  });
  return file ?? null;
}

export async function pickToOpen(
  window: BrowserWindow,
  preferences: Settings,
  options: OpenDialogOptions,
): Promise<string[]> {
  const paths = await pick(window, {
    defaultPath: preferences.current().lastOpenFolder ?? undefined,
    ...options,
  });
  if (paths[0]) await remember(preferences, { lastOpenFolder: dirname(paths[0]) });
  return paths;
}

export async function pickToSave(
  window: BrowserWindow,
  preferences: Settings,
  name: string,
  options: Pick<SaveDialogOptions, 'title' | 'filters'>,
): Promise<string | null> {
  const { canceled, filePath } = await dialog.showSaveDialog(window, {
    defaultPath: join(preferences.current().lastSaveFolder ?? '', name),
    properties: ['createDirectory', 'showOverwriteConfirmation'],
    ...options,
  });
  if (canceled) return null;
  await remember(preferences, { lastSaveFolder: dirname(filePath) });
  return filePath;
}

async function pick(window: BrowserWindow, options: OpenDialogOptions): Promise<string[]> {
  const { canceled, filePaths } = await dialog.showOpenDialog(window, options);
  return canceled ? [] : filePaths;
}

/** A convenience: the choice stands even when it cannot be remembered. */
async function remember(preferences: Settings, folder: Parameters<Settings['save']>[0]): Promise<void> {
  await preferences.save(folder).catch(() => undefined);
}
