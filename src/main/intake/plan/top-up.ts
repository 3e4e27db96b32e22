/** What a top-up does to a draft, and when it cannot be sent. */
import type { Draft } from '../../../shared/draft';
import { included, isControl, type DraftSample } from '../../../shared/draft-sample';
import { labelOf, PLATFORM_LABELS, SAMPLE_TYPE_LABELS } from '../../../shared/labels';
import type { ResolvedOptions } from '../../../shared/options';
import { errorProblem, warningProblem, type Problem } from '../../../shared/problem';
import type { TopUp } from '../../../shared/top-up';
import { groupBy } from '../../support/collections';
import type { Analysis } from './analyses';

export const AMBIGUOUS = 'top-up-ambiguous';

export const nameKeyOf = ({ name }: { name: string }): string => name.normalize().toLowerCase();

export const runsInWords = ({ runs }: TopUp): string => runs.map((run) => `“${run}”`).join(' and ');

/** Earlier reads go with their name, not with a barcode: a sample that is renamed may be another specimen. */
export function withTopUps(draft: Draft): Draft {
  const asked = draft.inputs.edits.flatMap((edit) => (edit.type === 'top-up' ? edit.samples : []));
  if (asked.length === 0) return draft;
  const specimens = draft.samples.filter((sample) => !isControl(sample));
  const byName = groupBy(specimens, nameKeyOf);
  const added = new Map<DraftSample, TopUp>();
  const problems: Problem[] = [];
  for (const [key, topUp] of new Map(asked.map((own) => [nameKeyOf(own), own]))) {
    const namesakes = byName.get(key) ?? [];
    const [sample, rival] = namesakes.length > 1 ? included(namesakes) : namesakes;
    if (sample && !rival) added.set(sample, topUp);
    else if (rival)
      problems.push(errorProblem(AMBIGUOUS, severalCalled(topUp), rival.files[0]?.path ?? null));
    else
      problems.push(
        warningProblem(
          'top-up-unused',
          `The reads of ${topUp.name} from ${runsInWords(topUp)} are not added, because no specimen here has that name now.`,
        ),
      );
  }
  return {
    ...draft,
    samples: draft.samples.map((sample) =>
      added.has(sample) ? { ...sample, topUp: added.get(sample) } : sample,
    ),
    problems: [...draft.problems, ...problems],
    edits: [
      ...draft.edits,
      ...[...added].map(
        ([{ name }, topUp]) => `${name}: topped up with its reads from ${runsInWords(topUp)}`,
      ),
    ],
  };
}

export function severalCalled(topUp: TopUp): string {
  return `More than one sample here is called ${topUp.name}, so its reads from ${runsInWords(topUp)} cannot be added. Rename them, or merge them if they are one specimen.`;
}

/** Why these reads cannot be one sample with this one's; null when they can. */
export function topUpRefusal(
  { follows }: Draft,
  { name, files }: DraftSample,
  topUp: TopUp,
  { values }: ResolvedOptions,
): Problem | null {
  const layoutOf = (all: readonly { mate: number | null }[]): string =>
    all.some(({ mate }) => mate === 2) ? 'paired' : 'single-end';
  const refusal = (code: string, then: string, now: string, next: string): Problem | null =>
    then === now
      ? null
      : errorProblem(
          code,
          `The reads of ${name} from ${runsInWords(topUp)} cannot be added: they went as ${then}, and these are ${now}. ${next}`,
          files[0]?.path ?? null,
        );
  const { platform = topUp.platform, sampleType = topUp.sampleType, moleculeType = 'DNA' } = values;
  const apart = 'An analysis has one platform, so send these alone.';
  return (
    refusal(
      'top-up-platform',
      labelOf(PLATFORM_LABELS, topUp.platform),
      labelOf(PLATFORM_LABELS, platform),
      apart,
    ) ??
    refusal('top-up-platform', layoutOf(topUp.uploads), layoutOf(files), apart) ??
    // A correction may be putting the type right for all of a sample's runs.
    (follows
      ? null
      : refusal(
          'top-up-type',
          `${labelOf(SAMPLE_TYPE_LABELS, topUp.sampleType)} (${topUp.moleculeType})`,
          `${labelOf(SAMPLE_TYPE_LABELS, sampleType)} (${moleculeType})`,
          'If it is one specimen, put the type right first; otherwise send these alone.',
        ))
  );
}

/** The options can change after the reads were added. `knowsLabs` is false while nobody is signed in. */
export function topUpProblems(draft: Draft, { resolved, samples }: Analysis, knowsLabs: boolean): Problem[] {
  return samples.flatMap(({ sample }) => {
    const { topUp, name, files } = sample;
    if (!topUp) return [];
    if (knowsLabs && !draft.follows && topUp.labId !== (resolved.lab?.id ?? null)) {
      const message = `The reads of ${name} from ${runsInWords(topUp)} cannot be added: they were sent for another lab. Choose that lab, or undo the top-up.`;
      return errorProblem('top-up-lab', message, files[0]?.path ?? null);
    }
    return topUpRefusal(draft, sample, topUp, resolved) ?? [];
  });
}
