import { dirname, join } from 'node:path';
import { watch } from 'chokidar';
import { isWatchedFolder } from '../../intake/find/skip-rules';
import { MAX_DEPTH } from '../../intake/find/tree';
import { absolutePath, isSamePath } from '../../support/paths';

export type ChangeEvents = { ignore(path: string): void; close(): Promise<void> };

type Listeners = {
  isParked: (path: string) => boolean;
  onChange: (path: string) => void;
  /** Usually the system's limit on watches. The events are over, and rescans have to do. */
  onFailure: (error: unknown) => void;
};

/** Events only say where to look soon; a share may send none. Only folders are watched, which covers their files. */
export function watchChanges(root: string, { isParked, onChange, onFailure }: Listeners): ChangeEvents {
  const watcher = watch(root, {
    ignoreInitial: true,
    ignorePermissionErrors: true,
    depth: MAX_DEPTH,
    ignored(slashed, stats) {
      // Chokidar asks with forward slashes on every system.
      const path = absolutePath(slashed);
      return (
        !isSamePath(path, root) &&
        (stats?.isFile() === true || !isWatchedFolder(path) || isParked(path) || isParked(dirname(path)))
      );
    },
  });
  watcher.on('raw', (_event, name, details: unknown) => {
    const isPlaced = typeof details === 'object' && details !== null && 'watchedPath' in details;
    onChange(
      isPlaced && typeof details.watchedPath === 'string' ? join(details.watchedPath, name || '') : root,
    );
  });
  // What was written in a folder before its watch began sends no event of its own.
  watcher.on('addDir', onChange);
  watcher.on('ready', () => {
    onChange(root);
  });
  watcher.on('error', onFailure);
  return { ignore: (path) => void watcher.unwatch(path), close: () => watcher.close() };
}
