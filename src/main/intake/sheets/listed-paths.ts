/** Finds the file that a cell names. The sheet may have been written on another computer, or before a move. */
import { dirname, resolve } from 'node:path';
import { groupBy } from '../../support/collections';

const partsOf = (path: string): string[] =>
  path
    .normalize()
    .split(/[\\/]/)
    .filter((part) => !['', '.', '..'].includes(part));
const nameKey = (path: string): string => partsOf(path).at(-1)?.toLowerCase() ?? '';

/** `cells` are all the paths in the sheet. The finder gives every file that fits as well as any. */
export function pathFinder<File extends { path: string }>(
  sheetPath: string,
  cells: readonly string[],
  files: readonly File[],
): (cell: string) => File[] {
  const byName = groupBy(files, ({ path }) => nameKey(path));
  const cellsByName = groupBy([...new Set(cells)], nameKey);
  return (cell) => {
    const namesakes = byName.get(nameKey(cell)) ?? [];
    const beside = resolve(dirname(sheetPath), cell.replaceAll('\\', '/')).normalize();
    const exact = namesakes.filter(({ path }) => path.normalize() === beside);
    if (exact.length > 0) return exact;
    // Where the sheet tells files of one name apart by their folders, so must the match.
    const rivals = (cellsByName.get(nameKey(cell)) ?? []).filter((other) => other !== cell);
    const depth = ({ path }: File): number => sharedEnd(cell, path);
    const best = Math.max(...namesakes.map(depth));
    return namesakes.filter(
      (file) => depth(file) === best && rivals.every((rival) => sharedEnd(rival, file.path) < best),
    );
  };
}

/** How many of their last parts two paths share. */
function sharedEnd(one: string, other: string): number {
  const [own = [], others = []] = [one, other].map((path) => partsOf(path.toLowerCase()).reverse());
  const differs = own.findIndex((part, at) => part !== others[at]);
  return differs < 0 ? own.length : differs;
}
