import { z } from 'zod';

const folder = z.looseObject({ folderId: z.string(), path: z.string() });
const savedFolder = folder.extend({ config: z.unknown() });
const condition = folder.extend({ name: z.string(), message: z.string() });
const run = z.looseObject({ path: z.string(), name: z.string() });

export const WATCH_EVENTS = {
  'folder-added': savedFolder,
  'folder-changed': savedFolder,
  'folder-taken-over': savedFolder,
  'folder-removed': folder,
  'folder-watching': condition,
  'folder-lost': condition,
  'folder-back': condition,
  'folder-signed-out': condition,
  'run-waiting': condition,
  'run-attention': condition,
  'run-dismissed': run,
  'run-asked': run.extend({ action: z.string(), sheet: z.unknown().optional() }),
};
