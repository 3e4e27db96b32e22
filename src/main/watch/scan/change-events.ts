import { watch, type FSWatcher } from 'node:fs';
import { dirname, sep } from 'node:path';
import { isWatchedFolder } from '../../intake/find/skip-rules';
import { entriesOf, walkFolder } from '../../intake/find/tree';
import { systemCode } from '../../support/errors';
import { childOf } from '../../support/paths';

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
  private readonly watches = new Map<string, FSWatcher>();
  private isClosed = false;

  constructor(
    private readonly root: string,
    private readonly listeners: Listeners,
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
        this.begin(folder) ? { entries: await entriesOf(folder).catch(() => []), scope: true } : null,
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
  private begin(folder: string): boolean {
    if (this.isClosed || this.watches.has(folder)) return !this.isClosed;
    const fail = (error: unknown): void => {
      this.ignore(folder);
      if (!NOT_ALLOWED.includes(systemCode(error) ?? '')) this.listeners.onFailure(error);
    };
    try {
      const own = watch(folder, (event, name) => {
        const path = name ? childOf(folder, name) : folder;
        this.listeners.onChange(path);
        if (event !== 'rename') return;
        // A watch stays with the folder that had the name before.
        this.ignore(path);
        this.cover(path);
      });
      this.watches.set(folder, own.on('error', fail));
    } catch (error) {
      fail(error);
    }
    return this.watches.has(folder);
  }
}
