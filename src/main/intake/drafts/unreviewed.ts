/** Drafts made from paths and flags, which no person looks over: `submit` and `inspect`. */
import type { Draft } from '../../../shared/draft';
import { cutName, type ChosenOptions } from '../../../shared/options';
import { errorProblem, type Problem } from '../../../shared/problem';
import type { Checker } from '../../reads/checker';
import { readDrafts } from '../find/find';

export type DraftChoices = { options: ChosenOptions; sheet?: string; join?: boolean };

export async function readUnreviewed(
  checker: Checker,
  paths: readonly string[],
  choices: DraftChoices,
  signal?: AbortSignal,
): Promise<Draft[]> {
  const drafts = await readDrafts(paths, {
    checker,
    sheet: choices.sheet,
    platform: choices.options.platform,
    signal,
  });
  const copies = copiesAmong(drafts);
  return drafts.map((draft) => ({
    ...draft,
    // One name for several runs would make their analyses hard to tell apart.
    chosen:
      choices.options.name && drafts.length > 1
        ? { ...choices.options, name: cutName(`${choices.options.name} - ${draft.defaultName}`) }
        : choices.options,
    join: choices.join ?? false,
    // With nobody to see a warning, a file that cannot be read would be a specimen lost.
    problems: draft.problems
      .map((problem): Problem =>
        problem.code === 'unreadable' ? { ...problem, severity: 'error' } : problem,
      )
      .concat(copies.get(draft) ?? []),
  }));
}

/** Drafts that go together are not compared in the ledger, so a run beside its copy would make two jobs. */
function copiesAmong(drafts: readonly Draft[]): Map<Draft, Problem> {
  const earlier = new Map<string, string>();
  const problems = new Map<Draft, Problem>();
  for (const draft of drafts.length > 1 ? drafts : []) {
    const files = draft.samples.flatMap((sample) => (sample.exclusion ? [] : sample.files));
    const copy = files.find(({ fingerprint }) => earlier.has(fingerprint));
    if (copy) {
      const message = `${copy.path} has the same content as ${earlier.get(copy.fingerprint) ?? ''}, so it would be analysed twice. Choose only one of the two folders.`;
      problems.set(draft, errorProblem('duplicate-content', message, copy.path));
    }
    for (const { fingerprint, path } of files) earlier.set(fingerprint, path);
  }
  return problems;
}
