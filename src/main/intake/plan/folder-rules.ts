/** What a watched folder's rules mean for a draft: which samples its filters choose, and the analysis's name. */
import { relative, sep } from 'node:path';
import picomatch from 'picomatch';
import type { DraftFile, DraftSample } from '../../../shared/draft-sample';
import type { Found, Rules } from '../../../shared/inputs';
import { cutName } from '../../../shared/options';
import { fillTemplate } from '../../../shared/watch';
import { barcodeKey, spellingsOf } from '../sheets/barcodes';

export const FILTERED = { code: 'filtered', reason: 'The watched folder’s filters do not choose it.' };

export function fillName(template: string, { run, defaultName }: Pick<Found, 'run' | 'defaultName'>): string {
  return cutName(
    fillTemplate(template, { run: run?.name ?? defaultName, flowcell: run?.flowCell, date: run?.date }),
  );
}

type Filtered = Pick<DraftSample, 'name' | 'barcode' | 'project'> & { files: Pick<DraftFile, 'path'>[] };

export function filterOf(folder: Rules['folder']): (sample: Filtered) => boolean {
  if (!folder) return () => true;
  const { path: root, filters } = folder;
  const [path, alias, project] = [
    matcherOf(filters.path),
    matcherOf(filters.alias),
    matcherOf(filters.project),
  ];
  const barcode = matcherOf(filters.barcode, (pattern) =>
    /^[\w -]+$/.test(pattern) ? barcodeKey(pattern) : pattern,
  );
  // A path pattern can name a file, one folder on its way, or the way from the watched folder to either.
  const waysTo = (file: Pick<DraftFile, 'path'>): string[] =>
    relative(root, file.path)
      .split(sep)
      .flatMap((name, index, all) => [name, all.slice(0, index + 1).join('/')]);
  return (sample) =>
    barcode(sample.barcode === null ? [] : spellingsOf(sample.barcode)) &&
    alias([sample.name]) &&
    project([sample.project]) &&
    (filters.path.length === 0 || path(sample.files.flatMap(waysTo)));
}

function matcherOf(
  patterns: readonly string[],
  respell = (pattern: string) => pattern,
): (texts: readonly (string | null)[]) => boolean {
  const compile = (globs: string[]) =>
    picomatch(
      globs.map((glob) => respell(glob.normalize().replaceAll('\\', '/')) || glob),
      { nocase: true, dot: true },
    );
  const wanted = patterns.filter((pattern) => !pattern.startsWith('!'));
  const isWanted = compile(wanted);
  const isRefused = compile(
    patterns.filter((pattern) => /^!./.test(pattern)).map((pattern) => pattern.slice(1)),
  );
  return (texts) => {
    const known = texts.flatMap((text) => (text ? [text.normalize()] : []));
    return (
      (wanted.length === 0 || known.some((text) => isWanted(text))) && !known.some((text) => isRefused(text))
    );
  };
}
