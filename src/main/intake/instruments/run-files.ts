/** Looks at a run's own small files. What is missing, unreadable or odd reads as absent, but a locked file is a Failure. */
import { readWhole } from '../../support/files';
import { isLocked, lockFailure } from '../../support/locked-files';
import { childOf } from '../../support/paths';
import { isHidden } from '../../support/system-names';
import { readdir, readEntries, stat } from '../../support/shares/disk';
import { naturalOrder } from '../names';

const SIZE_LIMIT = 16 * 1024 * 1024;

export async function namesIn(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  return names.filter((name) => !isHidden(name)).sort(naturalOrder);
}

/** The paths of files at most `depth` folders down. Links to folders are not followed. */
export async function filesUnder(folder: string, depth: number, skip?: RegExp): Promise<string[]> {
  const entries = await readEntries(folder).catch(() => []);
  const visible = entries.filter(({ name }) => !isHidden(name));
  const inner = await Promise.all(
    visible
      .filter((entry) => entry.isDirectory() && depth > 0 && !skip?.test(entry.name))
      .map(({ name }) => filesUnder(childOf(folder, name), depth - 1, skip)),
  );
  const own = visible.filter((entry) => !entry.isDirectory()).map(({ name }) => childOf(folder, name));
  return own.concat(...inner).sort();
}

export async function isFile(path: string): Promise<boolean> {
  return (await stat(path).catch(() => null))?.isFile() ?? false;
}

export async function firstFile(paths: readonly string[]): Promise<string | null> {
  for (const path of paths) if (await isFile(path)) return path;
  return null;
}

export async function modifiedAt(path: string): Promise<number> {
  return (await stat(path).catch(() => null))?.mtimeMs ?? 0;
}

export async function textOf(path: string): Promise<string | null> {
  const found = await stat(path).catch(() => null);
  if (!found?.isFile() || found.size > SIZE_LIMIT) return null;
  const bytes = await readWhole(path).catch((error: unknown) => {
    // Taken as absent, a list of the run's files would promise nothing, and the run would seem whole.
    if (isLocked(error)) throw lockFailure(path);
    return null;
  });
  return bytes?.toString().replace(/^\uFEFF/, '') ?? null;
}

export async function jsonOf(path: string): Promise<unknown> {
  const text = await textOf(path);
  try {
    return JSON.parse(text ?? '');
  } catch {
    return null;
  }
}

/** Null unless the document is whole. Attributes and child elements are both plain keys. */
export async function xmlOf(path: string): Promise<unknown> {
  const text = await textOf(path);
  if (!text?.trim()) return null;
  const { XMLParser } = await import('fast-xml-parser');
  const root = /<(?![?!])([^\s/>]+)/.exec(text)?.[1];
  const isClosed = text.includes(`</${root ?? ''}>`) || /^(<\?[^>]*>)?\s*<[^<>]*\/>\s*$/.test(text);
  if (!isClosed) return null;
  try {
    const options = { ignoreAttributes: false, attributeNamePrefix: '', removeNSPrefix: true };
    return new XMLParser({ ...options, parseTagValue: false }).parse(text);
  } catch {
    return null;
  }
}

/** Every value under this key, at any depth of parsed XML or JSON. */
export function valuesAt(tree: unknown, key: string, depth = 32): unknown[] {
  if (typeof tree !== 'object' || tree === null || depth === 0) return [];
  return Object.entries(tree).flatMap(([name, value]: [string, unknown]) =>
    name === key ? [value].flat() : valuesAt(value, key, depth - 1),
  );
}

export function textAt(tree: unknown, key: string, depth?: number): string | null {
  const texts = valuesAt(tree, key, depth).filter((value) => typeof value === 'string');
  return texts.find((text) => text.trim() !== '')?.trim() ?? null;
}

/** The day that a text starts with, as YYYY-MM-DD: from YYMMDD, YYYYMMDD or ISO 8601. */
export function dayOf(text: string | null | undefined): string | null {
  const [, year, month = '', day = ''] =
    /^((?:20)?\d\d)-?(0[1-9]|1[0-2])-?(0[1-9]|[12]\d|3[01])(?!\d)/.exec(text ?? '') ?? [];
  return year ? `${year.padStart(4, '20')}-${month}-${day}` : null;
}
