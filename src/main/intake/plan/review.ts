/** A draft as it would be sent, and all that is wrong with it. The screen, `inspect` and submitting share this. */
import { basename } from 'node:path';
import type { AccountDetails } from '../../../shared/account';
import type { Draft } from '../../../shared/draft';
import { included, type LeftOut } from '../../../shared/draft-sample';
import { labelOf, PLATFORM_LABELS } from '../../../shared/labels';
import { errorProblem, warningProblem, type Problem } from '../../../shared/problem';
import { divide, type Analysis } from './analyses';
import { unpairedFamilyOf } from '../instruments/families';
import { limitProblems, qcHoldOf } from './limits';
import { incompleteProblems } from './incomplete';
import { mixedReadsProblems } from './mixed-reads';
import { enabledKey } from './metadata';
import { stemOf } from '../names';
import { isMarkedMate } from '../find/plain-names';
import { nameSamples, type NamedSample } from './remote-names';
import { privacyProblems } from './privacy-problems';
import { AS_THEY_ARE, type Preparation } from './recipe';
import { sampleProblems } from './sample-problems';
import { unpairedProblems } from './unpaired';
import { topUpProblems } from './top-up';

export type Review = { named: NamedSample[]; analyses: Analysis[]; problems: Problem[] };

export function reviewDraft(
  draft: Draft,
  account: AccountDetails | null,
  preparation: Preparation = AS_THEY_ARE,
): Review {
  const named = nameSamples(included(draft.samples), draft.join, preparation);
  const { analyses, problems: conflicts } = divide(draft, named, account);
  const unsent = new Set(
    draft.samples.flatMap(({ exclusion, files }) => (exclusion ? files.map(({ path }) => path) : [])),
  );
  const mixed = mixedReadsProblems(draft);
  const ofSamples = sampleProblems(draft, named, mixed, preparation.code !== null);
  const strays = new Set(ofSamples.filter(({ code }) => code === 'likely-stray').map(({ path }) => path));
  const problems = [
    ...incompleteProblems(draft),
    ...mixed,
    ...draft.problems.filter(({ path }) => path === null || !unsent.has(path)),
    ...draft.sheets.flatMap((sheet) => sheet.problems),
    ...(named.length === 0 && qcHoldOf(draft) === null
      ? [
          errorProblem(
            'nothing-to-send',
            `There are no reads to send in ${draft.defaultName}. Choose FASTQ or unaligned BAM files, or put a sample back.`,
          ),
        ]
      : []),
    ...ofSamples,
    ...limitProblems(draft).filter(({ code, path }) => code !== 'few-reads' || !strays.has(path)),
    ...conflicts,
    ...preparation.problems,
    ...privacyProblems(draft, { named, analyses }, preparation),
    ...analyses.flatMap((analysis) => [
      ...contradiction(draft, analysis),
      ...falsePairs(draft, analysis),
      ...unpairedProblems(draft, analysis),
      ...topUpProblems(draft, analysis, account !== null),
      ...(account ? unsentColumns(analysis) : []),
    ]),
  ];
  return { named, analyses, problems: tidy(problems) };
}

/** Removes repeated problems, and puts errors first. */
export function tidy(problems: readonly Problem[]): Problem[] {
  const distinct = [...new Map(problems.map((problem) => [problem.message, problem])).values()];
  return distinct.sort((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'));
}

/** What intake left out, and the files of excluded samples. */
export function everythingLeftOut({ leftOut, samples }: Draft): LeftOut[] {
  const excluded = samples.flatMap(({ exclusion, files }) =>
    exclusion ? files.map(({ path }) => ({ path, ...exclusion, restorable: true })) : [],
  );
  return [...excluded, ...leftOut];
}

function contradiction({ detected }: Draft, { resolved }: Analysis): Problem[] {
  const { platform } = resolved.values;
  if (!platform || !detected.platform || platform === detected.platform) return [];
  const [chosen, found] = [labelOf(PLATFORM_LABELS, platform), labelOf(PLATFORM_LABELS, detected.platform)];
  return [
    warningProblem(
      'platform-mismatch',
      `The platform is set to ${chosen}, but the reads look like ${found}. Check it before you submit.`,
    ),
  ];
}

/** On a platform without mates, a_1 and a_2 may be two specimens that only their names made a pair. */
function falsePairs({ detected }: Draft, { resolved, samples }: Analysis): Problem[] {
  const family = detected.platform ? null : unpairedFamilyOf(resolved.values.platform);
  if (!family) return [];
  return samples.flatMap(({ sample: { name, files } }) => {
    const second = files.find(({ mate }) => mate === 2);
    const message = `The files of ${name} are named like a pair, but ${family.label} reads have no mates. Choose another platform, or split or rename the files.`;
    if (!second || isMarkedMate(stemOf(basename(second.path)))) return [];
    return [errorProblem('false-pair', message, second.path)];
  });
}

function unsentColumns({ resolved: { lab }, samples }: Analysis): Problem[] {
  const headings = new Set(samples.flatMap(({ sample }) => Object.keys(sample.metadata)));
  const unsent = [...headings].filter(
    (heading) => enabledKey(heading, lab?.metadataKeys ?? []) === undefined,
  );
  if (unsent.length === 0) return [];
  const cause = lab ? `${lab.name} has not enabled them` : 'no lab is chosen';
  return [
    warningProblem(
      'columns-not-sent',
      `These columns will not be sent, because ${cause}: ${unsent.join(', ')}.`,
    ),
  ];
}
