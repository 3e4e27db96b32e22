/** Names that systems keep for themselves. They hold everywhere, since a share is used from every system. */

const DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)/i;

const HOUSEKEEPING = new Set(
  [
    ['Thumbs.db', 'desktop.ini', '$RECYCLE.BIN', 'RECYCLER', 'System Volume Information', 'DfsrPrivate'],
    ['__MACOSX', 'Icon\r', 'Network Trash Folder', 'Temporary Items'],
    // Linux, and the bins and snapshots of storage appliances.
    ['lost+found', '@eaDir', '#recycle', '#snapshot', '@Recycle', '@Recently-Snapshot', '~snapshot'],
  ]
    .flat()
    .map((name) => name.toLowerCase()),
);

/** Windows takes such a name for a device, whatever its extension. */
export function isDeviceName(name: string): boolean {
  return DEVICE.test(name);
}

/** What a file manager does not show. It may hold deleted or old reads, but never the ones that were meant. */
export function isHidden(name: string): boolean {
  return name.startsWith('.') || HOUSEKEEPING.has(name.toLowerCase());
}

/** Ends the name of each folder that holds a lab folder's files, so that a watch around it can pass them by. */
export const LAB_FILES_ENDING = '.readlift';
