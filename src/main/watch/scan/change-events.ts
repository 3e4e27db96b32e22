import { dirname, sep } from 'node:path';
import { isWatchedFolder } from '../../intake/find/skip-rules';
import { entriesOf, walkFolder } from '../../intake/find/tree';
import { systemCode } from '../../support/errors';
import { childOf, foldersAbove } from '../../support/paths';
import { threadFor } from '../../support/shares/guard';

type Listeners = {
  isParked: (path: string) => boolean;
  onChange: (path: string) => void;
  /** Usually the system's limit on watches. The events are over, and rescans have to do. */
  onFailure: (error: unknown) => void;
};

const NOT_ALLOWED = ['EACCES', 'EPERM'];

/**
 * Events only say where to look soon; a share may send none. Only folders are watched, which covers their files.
 * Libraries for this look at every file, at the start and on each change, which a large run cannot afford.
 */
export class ChangeEvents {
  private readonly watches = new Map<string, { close(): void }>();
  private isClosed = false;

  constructor(
    private readonly root: string,
    private readonly listeners: Listeners,
    /** On Windows a watch holds its folder open, and no folder above that can be renamed. So one serves for all. */
    private readonly isSingle = process.platform === 'win32',
  ) {
    this.cover(root);
  }

  /** Ends the watches of a folder and of all below it. */
  ignore(folder: string): void {
    if (!this.watches.has(folder)) return;
    for (const [path, own] of this.watches)
      if ((path === folder || path.startsWith(folder + sep)) && this.watches.delete(path)) own.close();
  }

  close(): void {
    this.isClosed = true;
    for (const own of this.watches.values()) own.close();
    this.watches.clear();
  }

  /** Watches the folders at and below a path. What cannot be listed is for the scans to report. */
  private cover(top: string): void {
    walkFolder(top, true, {
      meet: (path, isFolder) => (isFolder && this.isWanted(path)) || null,
      open: async (folder) =>
        (await this.begin(folder)) && !this.isSingle
          ? { entries: await entriesOf(folder).catch(() => []), scope: true }
          : null,
      fail: () => undefined,
    })
      .then(() => {
        // What was written in a folder before its watch began sends no event of its own.
        if (this.watches.has(top)) this.listeners.onChange(top);
      })
      .catch(this.listeners.onFailure);
  }

  private isWanted(folder: string): boolean {
    const { isParked } = this.listeners;
    return (
      folder === this.root || (isWatchedFolder(folder) && !isParked(folder) && !isParked(dirname(folder)))
    );
  }

  /** Whether the folder is watched now. */
  private async begin(folder: string): Promise<boolean> {
    if (this.isClosed || this.watches.has(folder)) return !this.isClosed;
    const fail = (error: unknown): void => {
      this.ignore(folder);
      if (!NOT_ALLOWED.includes(systemCode(error) ?? '')) this.listeners.onFailure(error);
    };
    const onEvent = (event: string, name: string | null): void => {
      const path = name ? childOf(folder, name) : folder;
      if (this.isSingle && !this.isInWanted(path)) return;
      this.listeners.onChange(path);
      if (event !== 'rename' || this.isSingle) return;
      // A watch stays with the folder that had the name before.
      this.ignore(path);
      this.cover(path);
    };
    // Setting a watch up waits for the share, so the folder's own thread does it.
    const own = threadFor(this.root).watch(folder, this.isSingle, { onEvent, onError: fail });
    this.watches.set(folder, own);
    await own.begun.catch((error: unknown) => {
      if (this.watches.get(folder) === own) fail(error);
    });
    return this.watches.has(folder);
  }

  private isInWanted(path: string): boolean {
    return foldersAbove(path).every((above) => above.length <= this.root.length || this.isWanted(above));
  }
}
