/** Lays a folder's filters, name and options over a run's draft. */
import { relative, sep } from 'node:path';
import picomatch from 'picomatch';
import type { Draft, DraftFile, DraftSample } from '../../../shared/draft';
import { cutName } from '../../../shared/options';
import { fillTemplate, templateFault, type FolderConfig } from '../../../shared/watch';
import { Failure } from '../../support/errors';
import type { Folder } from '../folders/store';

type Exclusion = NonNullable<DraftSample['exclusion']>;

const FILTERED = { code: 'filtered', reason: 'The watched folder’s filters do not choose it.' };

export function checkNameTemplate(template: string): void {
  const fault = templateFault(template);
  if (fault) throw new Failure('bad-template', `The name ${fault}.`, 'input');
}

export function fillName(template: string, { run, defaultName }: Pick<Draft, 'run' | 'defaultName'>): string {
  return cutName(
    fillTemplate(template, { run: run?.name ?? defaultName, flowcell: run?.flowCell, date: run?.date }),
  );
}

function matcherOf(patterns: readonly string[]): (texts: readonly (string | null)[]) => boolean {
  const compile = (globs: string[]) =>
    picomatch(
      globs.map((glob) => glob.normalize().replaceAll('\\', '/')),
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

export function filterOf({
  path: root,
  config: { filters },
}: Pick<Folder, 'path' | 'config'>): (sample: DraftSample) => boolean {
  const [path, barcode, alias, project] = [
    matcherOf(filters.path),
    matcherOf(filters.barcode),
    matcherOf(filters.alias),
    matcherOf(filters.project),
  ];
  // A path pattern can name a file, one folder on its way, or the way from the watched folder to either.
  const waysTo = (file: DraftFile): string[] =>
    relative(root, file.path)
      .split(sep)
      .flatMap((name, index, all) => [name, all.slice(0, index + 1).join('/')]);
  return (sample) =>
    barcode([sample.barcode]) &&
    alias([sample.name]) &&
    project([sample.project]) &&
    (filters.path.length === 0 || path(sample.files.flatMap(waysTo)));
}

export function excluding(
  draft: Draft,
  isExcluded: (sample: DraftSample) => boolean,
  exclusion: Exclusion,
): Draft {
  return {
    ...draft,
    samples: draft.samples.map((sample) =>
      !sample.exclusion && isExcluded(sample) ? { ...sample, exclusion } : sample,
    ),
  };
}

/** Takes files out as if they had not been found, with the problems they brought. */
export function withoutFiles(draft: Draft, isOut: (file: DraftFile) => boolean): Draft {
  const out = new Set<string | null>(
    draft.samples.flatMap(({ files }) => files.filter(isOut).map(({ path }) => path)),
  );
  const samples = draft.samples.map((sample) => ({
    ...sample,
    files: sample.files.filter(({ path }) => !out.has(path)),
  }));
  return {
    ...draft,
    samples: samples.filter(({ files }) => files.length > 0),
    problems: draft.problems.filter(({ path }) => !out.has(path)),
  };
}

export function withOptions(draft: Draft, { options, join = false }: FolderConfig): Draft {
  return { ...draft, join, chosen: { ...options, name: options.name && fillName(options.name, draft) } };
}

export function withChoices(draft: Draft, folder: Folder): Draft {
  const isChosen = filterOf(folder);
  return withOptions(
    excluding(draft, (sample) => !isChosen(sample), FILTERED),
    folder.config,
  );
}

export function chosenSamples(drafts: readonly Draft[]): DraftSample[] {
  return drafts.flatMap(({ samples }) => samples.filter(({ exclusion }) => !exclusion));
}

export function chosenFiles(drafts: readonly Draft[]): DraftFile[] {
  return chosenSamples(drafts).flatMap(({ files }) => files);
}

export function allFiles(drafts: readonly Draft[]): DraftFile[] {
  return drafts.flatMap(({ samples }) => samples.flatMap(({ files }) => files));
}
