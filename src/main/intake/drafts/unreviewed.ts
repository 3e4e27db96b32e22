/** Drafts made from paths and flags, which no person looks over: `submit` and `inspect`. */
import { included } from '../../../shared/draft-sample';
import type { LockedOptions } from '../../../shared/locked-options';
import type { Draft } from '../../../shared/draft';
import { cutName, type ChosenOptions } from '../../../shared/options';
import { errorProblem, type Problem } from '../../../shared/problem';
import type { Checker } from '../../reads/checker';
import type { CheckDepth } from '../../reads/report';
import { copyProblems } from '../plan/copies';
import { draftOf } from '../plan/draft';
import { Examination } from './examination';
import { filesOf } from './find-again';
import { readInputs } from './read-inputs';

export type DraftChoices = {
  options: ChosenOptions;
  locked?: LockedOptions | undefined;
  sheet?: string;
  join?: boolean;
  allowIncomplete?: boolean | undefined;
};

export async function readUnreviewed(
  checker: Checker,
  paths: readonly string[],
  choices: DraftChoices,
  signal?: AbortSignal,
): Promise<Draft[]> {
  const { options, locked, sheet, join = false } = choices;
  const all = await readInputs(paths, {
    checker,
    sheet,
    mapping: options,
    platform: locked?.platform ?? options.platform,
    signal,
  });
  const drafts = all.map((inputs) => {
    // One name for several runs would make their analyses hard to tell apart.
    const name =
      options.name && all.length > 1
        ? cutName(`${options.name} - ${inputs.found.defaultName}`)
        : options.name;
    const edits = choices.allowIncomplete ? [{ type: 'allow-incomplete' as const }] : [];
    return draftOf({
      ...inputs,
      edits,
      rules: { options: { ...options, name }, locked, join, folder: null },
    });
  });
  return withCommandProblems(drafts);
}

/** Checks every sample that would be sent. */
export async function examineAll(
  checker: Checker,
  drafts: readonly Draft[],
  depth: CheckDepth,
  signal?: AbortSignal,
): Promise<Examination> {
  const examination = new Examination(checker, depth);
  try {
    examination.examine(drafts.flatMap(({ samples }) => included(samples)));
    await examination.done(signal);
    return examination;
  } finally {
    examination.close();
  }
}

export function withCommandProblems(drafts: readonly Draft[]): Draft[] {
  const copies = copiesAmong(drafts);
  const sent = drafts.flatMap(({ samples }) => included(samples));
  const joined = drafts.length > 1 ? copyProblems(sent) : [];
  return drafts.map((draft) => ({
    ...draft,
    // With nobody to see a warning, a file that cannot be read would be a specimen lost.
    problems: draft.problems
      .map((problem): Problem =>
        problem.code === 'unreadable' ? { ...problem, severity: 'error' } : problem,
      )
      .concat(
        copies.get(draft) ?? joined.filter(({ path }) => filesOf(draft).some((file) => file.path === path)),
      ),
  }));
}

/** Drafts that go together are not compared in the ledger, so a run beside its copy would make two jobs. */
function copiesAmong(drafts: readonly Draft[]): Map<Draft, Problem> {
  const earlier = new Map<string, string>();
  const problems = new Map<Draft, Problem>();
  for (const draft of drafts.length > 1 ? drafts : []) {
    const files = included(draft.samples).flatMap((sample) => sample.files);
    const copy = files.find(({ fingerprint }) => earlier.has(fingerprint));
    if (copy) {
      const message = `${copy.path} has the same content as ${earlier.get(copy.fingerprint) ?? ''}, so it would be analysed twice. Choose only one of the two folders.`;
      problems.set(draft, errorProblem('duplicate-content', message, copy.path));
    }
    for (const { fingerprint, path } of files) earlier.set(fingerprint, path);
  }
  return problems;
}
