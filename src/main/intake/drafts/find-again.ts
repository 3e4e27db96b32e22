/** Looks at a draft's files once more: when files are added, put back or repaired. */
import type { Draft } from '../../../shared/draft';
import type { DraftFile, DraftSample } from '../../../shared/draft-sample';
import { putBackOf, type Found } from '../../../shared/inputs';
import { errorProblem } from '../../../shared/problem';
import type { Checker } from '../../reads/checker';
import { isWithin } from '../../support/paths';
import { stat } from '../../support/shares/disk';
import { findReads } from '../find/find';

export const FILE_AWAY = 'file-away';

export const filesOf = ({ samples }: Pick<Found, 'samples'>): DraftFile[] =>
  samples.flatMap(({ files }) => files);

/** `others` are runs or platforms among the added paths that are not this draft's. */
export async function findAgain(
  checker: Checker,
  { inputs, follows, reopens, runId }: Draft,
  added: readonly string[],
): Promise<{ found: Found; others: Found[] }> {
  const before = inputs.found;
  const putBack = putBackOf(inputs.edits);
  const options = {
    checker,
    putBack,
    platform: inputs.rules.options.platform,
    hasSheet: inputs.sheet !== null,
  };
  const all = (await findReads([...before.roots, ...added], options)).found;

  const known = new Set(filesOf(before).flatMap(({ path, fingerprint }) => [path, fingerprint]));
  const isKnown = ({ path, fingerprint }: DraftFile): boolean => known.has(path) || known.has(fingerprint);
  const liesIn = (roots: readonly string[]) => (file: DraftFile) =>
    roots.some((root) => isWithin(root, file.path));
  const own =
    all.find((found) => filesOf(found).some(isKnown)) ??
    all.find(({ run }) => run?.folder === before.run?.folder);
  const others = all.filter((found) => found !== own && filesOf(found).some(liesIn(added)));
  const fresh = own ?? { ...before, samples: [], problems: [] };

  // A draft of one analysis, or of what a watcher chose, does not grow by what else lies in its folders.
  const isNarrow = (follows ?? reopens ?? runId) !== undefined;
  const samples = fresh.samples.filter(
    ({ files }) => !isNarrow || files.some(isKnown) || files.some(liesIn([...added, ...putBack])),
  );
  const ownSheets = [...fresh.ownSheets, ...before.ownSheets.filter(({ kind }) => kind === 'table')];
  const found = {
    ...fresh,
    samples,
    ownSheets: [...new Map(ownSheets.map((sheet) => [sheet.path, sheet])).values()],
  };
  return { found: await keepingAway(before, found, follows !== undefined), others };
}

/**
 * Keeps a sample whose file has gone missing, so that it is not lost silently. It gets an error unless the service
 * already has its files (`isStored`).
 */
async function keepingAway(before: Found, fresh: Found, isStored: boolean): Promise<Found> {
  const present = new Set(filesOf(fresh).flatMap(({ path, fingerprint }) => [path, fingerprint]));
  const unreadable = new Set(
    fresh.leftOut.filter(({ code }) => code === 'unreadable').map(({ path }) => path),
  );
  const away = new Set<string | null>();
  for (const { path, fingerprint } of filesOf(before)) {
    if (present.has(path) || present.has(fingerprint)) continue;
    if (unreadable.has(path) || !(await stat(path).catch(() => null))) away.add(path);
  }

  const samples = new Map<string, DraftSample>(fresh.samples.map((sample) => [sample.id, sample]));
  const problems = fresh.problems.filter(({ path }) => !away.has(path));
  for (const sample of before.samples) {
    const files = sample.files.filter(({ path }) => away.has(path));
    if (files.length === 0) continue;
    // Without its mate, a file may have been grouped as another sample.
    const rest = [...samples.values()].filter((other) =>
      other.files.some(({ path }) => sample.files.some((file) => file.path === path)),
    );
    for (const { id } of rest) samples.delete(id);
    samples.set(sample.id, sample);
    for (const { path } of isStored ? [] : files)
      problems.push(
        errorProblem(
          FILE_AWAY,
          `${path} cannot be found or read now. Put it back, or exclude its sample.`,
          path,
        ),
      );
  }
  const order = new Map(before.samples.map(({ id }, index) => [id, index]));
  const rankOf = ({ id }: DraftSample): number => (away.size > 0 ? (order.get(id) ?? order.size) : 0);
  return {
    ...fresh,
    samples: [...samples.values()].sort((a, b) => rankOf(a) - rankOf(b)),
    leftOut: fresh.leftOut.filter(({ path }) => !away.has(path)),
    problems,
  };
}
