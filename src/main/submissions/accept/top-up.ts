/** Top-ups on their way into the queue: what a command says or adds, and that the earlier reads can still be had. */
import type { Draft } from '../../../shared/draft';
import { errorProblem, warningProblem, type Problem } from '../../../shared/problem';
import { SENT_BEFORE } from '../../../shared/top-up';
import type { Owner } from '../../auth/auth';
import { addedInWords, addedTo, offerInWords, type Offer } from '../../intake/drafts/top-ups';
import { withCommandProblems } from '../../intake/drafts/unreviewed';
import { draftOf } from '../../intake/plan/draft';
import type { Plan, PlanContext } from '../../intake/plan/plan';
import { tidy } from '../../intake/plan/review';
import { AMBIGUOUS } from '../../intake/plan/top-up';
import { snapshot } from '../../reads/snapshot';
import { Failure } from '../../support/errors';
import { ProblemsFailure } from '../failures';
import type { EntryTools } from '../ports';
import { reusableFor } from './reuse';

type Asker = PlanContext & { owner: Owner };

/** Adds the earlier reads where that was asked for, and otherwise only tells of them. */
export async function topUpUnreviewed(
  tools: EntryTools,
  drafts: readonly Draft[],
  { isAsked, ...asker }: Asker & { isAsked: boolean },
  signal: AbortSignal,
): Promise<{ drafts: Draft[]; notes: Problem[] }> {
  const look = (): Offer[] => drafts.map((draft) => tools.drafts.topUps.offerFor(draft, asker, drafts));
  const jobIds = look().flatMap((offer) => offer.jobIds);
  await refresh(tools, asker.owner, jobIds, signal);
  const offers = look();
  const obstacles = tidy(offers.flatMap((offer) => offer.obstacles));
  if (!isAsked) {
    const offered = offers.flatMap(({ topUps }) => offerInWords(topUps) ?? []);
    const notes = [
      ...offered.map((message) => warningProblem(SENT_BEFORE, message)),
      ...obstacles.map(({ code, message }) => warningProblem(code, `A name was sent before. ${message}`)),
    ];
    return { drafts: [...drafts], notes };
  }

  const [first, ...others] = obstacles;
  // An ambiguous name is not bad input: a person has to decide.
  if (obstacles.some(({ code }) => code === AMBIGUOUS))
    throw new Failure(
      AMBIGUOUS,
      [...obstacles.map(({ message }) => message), 'Nothing was sent.'].join('\n'),
    );
  if (first) throw new ProblemsFailure([first, ...others]);
  const toppedUp = drafts.map((draft, index) => {
    const samples = offers[index]?.topUps ?? [];
    const edits = [...draft.inputs.edits, { type: 'top-up' as const, samples }];
    return samples.length > 0 ? draftOf({ ...draft.inputs, edits }) : draft;
  });
  return { drafts: withCommandProblems(toppedUp), notes: toppedUp.map(noteOn) };
}

function noteOn(draft: Draft): Problem {
  const added = addedInWords(draft);
  return added === null
    ? warningProblem(
        'nothing-to-top-up',
        `No reads are added to ${draft.defaultName}: none of its specimens is, by name, in a current analysis of another run of this lab.`,
      )
    : warningProblem('topped-up', added);
}

/** Throws if an analysis that the added reads came from was corrected or failed while the draft was open. */
export async function confirmTopUps(
  tools: EntryTools,
  draft: Draft,
  owner: Owner,
  signal: AbortSignal,
): Promise<void> {
  const jobIds = addedTo(draft).map(({ jobId }) => jobId);
  await refresh(tools, owner, jobIds, signal);
  tools.drafts.topUps.confirm(draft);
}

/** Offline, the last known status has to do. */
async function refresh(
  { jobs }: EntryTools,
  owner: Owner,
  ids: readonly string[],
  signal: AbortSignal,
): Promise<void> {
  if (ids.length > 0) await jobs.refresh(owner, [...new Set(ids)], signal).catch(() => undefined);
}

/** An error for each sample with an earlier file that must be uploaded afresh and is no longer what it was. */
export async function lostEarlierReads(
  tools: EntryTools,
  owner: Owner,
  plans: readonly Plan[],
): Promise<Problem[]> {
  const lost = new Map<string, Problem>();
  for (const plan of plans) {
    const added = plan.uploads.filter(({ addedFrom }) => addedFrom !== undefined);
    if (added.length === 0) continue;
    const isReusable = reusableFor(tools, owner, plan);
    for (const { sample, sources } of added.filter((upload) => !isReusable(upload)))
      for (const { path, fingerprint } of sources) {
        if (lost.has(sample) || (await snapshot(path).catch(() => null))?.fingerprint === fingerprint)
          continue;
        const message = `The earlier reads of ${sample} cannot be added: ${path} is gone or has changed, and the service’s copy serves only the same user, storage region, privacy options and spelling of the name. Put the file back, or send without the top-up.`;
        lost.set(sample, errorProblem('top-up-file-gone', message, path));
      }
  }
  return [...lost.values()];
}
