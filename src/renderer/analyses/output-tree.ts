import type { Codebook } from '../../shared/codebook';
import type { JobFile } from '../../shared/service/responses';

/** A line of the tree. A folder's path ends in a slash, and its `files` are all those below it. */
export type TreeRow = {
  path: string;
  name: string;
  /** Its name at the service, where that holds a code. */
  code: string | null;
  depth: number;
  isFolder: boolean;
  files: JobFile[];
  /** Null when the service leaves out a size. */
  size: number | null;
};

const DEEPEST = 16;
const byName = new Intl.Collator(undefined, { numeric: true }).compare;

/** The lines to show, files before folders, without what is inside closed folders. */
export function treeRows(
  files: JobFile[],
  isOpen: (folder: string) => boolean,
  codebook: Codebook,
  prefix = '',
  depth = 0,
): TreeRow[] {
  const entries = new Map<string, TreeRow>();
  for (const file of files) {
    const rest = file.filename.slice(prefix.length);
    const slash = rest.indexOf('/', 1);
    const isFolder = depth < DEEPEST && slash > 0 && slash < rest.length - 1;
    const sent = isFolder ? rest.slice(0, slash) : rest;
    const name = codebook.putBack(sent);
    const path = isFolder ? `${prefix}${sent}/` : file.filename;
    const key = `${String(isFolder)}${path}`;
    const row = entries.get(key) ?? {
      path,
      name,
      code: name === sent ? null : sent,
      depth,
      isFolder,
      files: [],
      size: 0,
    };
    row.files.push(file);
    row.size = row.size === null || typeof file.size !== 'number' ? null : row.size + file.size;
    entries.set(key, row);
  }
  return [...entries.values()]
    .sort((a, b) => Number(a.isFolder) - Number(b.isFolder) || byName(a.name, b.name))
    .flatMap((row) =>
      row.isFolder && isOpen(row.path)
        ? [row, ...treeRows(row.files, isOpen, codebook, row.path, depth + 1)]
        : row,
    );
}
