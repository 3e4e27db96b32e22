/** Which of a draft's samples were sent before from another run, and whether those reads could be added. */
import type { Draft } from '../../../shared/draft';
import { included, isControl, type DraftSample } from '../../../shared/draft-sample';
import { firstFew } from '../../../shared/format';
import type { Edit } from '../../../shared/inputs';
import { FAILED_QC } from '../../../shared/limits';
import { errorProblem, type Problem } from '../../../shared/problem';
import type { TopUp, TopUpView } from '../../../shared/top-up';
import type { Ledger } from '../../ledger/ledger';
import { runKeyOfFound } from '../../samples/manifest';
import { SentSamples, type SentReads } from '../../samples/sent-samples';
import { serviceKey } from '../../settings/service-key';
import { groupBy } from '../../support/collections';
import { Failure } from '../../support/errors';
import { ownOptions, resolveFor } from '../plan/analyses';
import { isGivenName } from '../plan/given-name';
import type { PlanContext } from '../plan/plan';
import { AMBIGUOUS, nameKeyOf, runsInWords, severalCalled, topUpRefusal } from '../plan/top-up';

const NAMED = 5;

/** `jobIds` are the earlier analyses that were considered, whose status a caller may want to refresh. */
export type Offer = { topUps: TopUp[]; obstacles: Problem[]; jobIds: string[] };

export class TopUps {
  private readonly sent: SentSamples;

  constructor(ledger: Ledger) {
    this.sent = new SentSamples(ledger);
  }

  /** `beside` are all the drafts that go together, since a name in two of them is in doubt as well. */
  offerFor(draft: Draft, { account, profile }: PlanContext, beside: readonly Draft[] = [draft]): Offer {
    const offer: Offer = { topUps: [], obstacles: [], jobIds: [] };
    const samples = specimensOf(draft).filter(({ topUp }) => !topUp);
    const found = this.sent
      .named(
        serviceKey(profile),
        samples.map(({ name }) => name),
      )
      .filter(isGivenName);
    if (!account || found.length === 0) return offer;

    const runKey = runKeyOfFound(draft.inputs.found);
    const earlier = groupBy(this.sent.withReads(found.filter((other) => other.runKey !== runKey)), nameKeyOf);
    const own = new Set(draft.samples.flatMap(({ files }) => files.map(({ fingerprint }) => fingerprint)));
    const namesakes = groupBy(beside.flatMap(specimensOf), nameKeyOf);
    for (const sample of samples.filter((one) => earlier.has(nameKeyOf(one)))) {
      const { resolved } = resolveFor(draft, ownOptions(sample), account);
      const candidates = (earlier.get(nameKeyOf(sample)) ?? []).filter(
        ({ labId, userId, files }) =>
          labId === (resolved.lab?.id ?? null) &&
          (labId !== null || userId === account.user.id) &&
          // One that holds this run's reads is this run's own analysis, or a later top-up.
          !files.some(({ fingerprint }) => own.has(fingerprint)),
      );
      offer.jobIds.push(...candidates.map(({ jobId }) => jobId));
      const meant = fullest(candidates);
      const topUp = meant[0]?.topUp;
      if (!topUp) continue;
      const path = sample.files[0]?.path ?? null;
      const obstacle =
        meant.length > 1
          ? errorProblem(AMBIGUOUS, severalSent(sample, meant), path)
          : (namesakes.get(nameKeyOf(sample))?.length ?? 0) > 1
            ? errorProblem(AMBIGUOUS, severalCalled(topUp), path)
            : topUpRefusal(draft, sample, topUp, resolved);
      if (obstacle) offer.obstacles.push(obstacle);
      else offer.topUps.push(topUp);
    }
    return offer;
  }

  /** The draft's edits once what is on offer has been added. */
  editsAfter(draft: Draft, context: PlanContext): Edit[] {
    const samples = this.offerFor(draft, context).topUps;
    if (samples.length > 0) return [...draft.inputs.edits, { type: 'top-up', samples }];
    throw new Failure(
      'nothing-to-top-up',
      'There are no earlier reads to add now. Look at the draft again.',
      'input',
    );
  }

  viewOf(draft: Draft, context: PlanContext): TopUpView {
    const { topUps, obstacles } = this.offerFor(draft, context);
    return {
      added: addedInWords(draft),
      offer: offerInWords(topUps),
      obstacles: [...new Set(obstacles.map(({ message }) => message))],
    };
  }

  /** A draft can lie open while the analysis that its added reads came from is corrected or fails. */
  confirm(draft: Draft): void {
    const outdated = draft.follows
      ? null
      : addedTo(draft).find(({ submissionId }) => !this.sent.isCurrent(submissionId));
    if (!outdated) return;
    throw new Failure(
      'top-up-outdated',
      `The analysis of ${outdated.name} from ${runsInWords(outdated)} has been corrected or has failed since its reads were added, so nothing was sent. Undo the top-up, and look again.`,
      'input',
    );
  }
}

export function addedTo({ samples }: Draft): TopUp[] {
  return included(samples).flatMap(({ topUp }) => topUp ?? []);
}

export function addedInWords(draft: Draft): string | null {
  const added = addedTo(draft);
  return added.length === 0 ? null : `Earlier reads are added to ${byRuns(added)}.`;
}

export function offerInWords(topUps: readonly TopUp[]): string | null {
  if (topUps.length === 0) return null;
  const [names, them] =
    topUps.length > 1
      ? ['These names were', 'they are the same specimens']
      : ['This name was', 'it is the same specimen'];
  return `${names} sent before from another run: ${byRuns(topUps)}. If ${them}, the runs can be analysed together.`;
}

function byRuns(topUps: readonly TopUp[]): string {
  const groups = [...groupBy(topUps, runsInWords)].map(([runs, own]) => {
    const names = own.map(({ name }) => name);
    return `${firstFew(names, NAMED)} (from ${runs})`;
  });
  return groups.join('; ');
}

/** The specimens that could be topped up. They include those that failed a limit, which earlier reads may save. */
function specimensOf({ samples, run }: Draft): DraftSample[] {
  return samples.filter(
    (sample) =>
      (!sample.exclusion || sample.exclusion.code === FAILED_QC) &&
      !isControl(sample) &&
      isGivenName({ ...sample, flowCell: run?.flowCell ?? null }),
  );
}

/**
 * Drops each candidate whose reads are all in another, as after a rerun or a top-up. Of two equal ones, the first
 * stays.
 */
function fullest(candidates: readonly SentReads[]): SentReads[] {
  const covers = (whole: SentReads, part: SentReads): boolean => {
    const keys = new Set(
      whole.files.flatMap(({ fingerprint, readsKey }) => [fingerprint, readsKey ?? fingerprint]),
    );
    return part.files.every(
      ({ fingerprint, readsKey }) => keys.has(fingerprint) || keys.has(readsKey ?? fingerprint),
    );
  };
  return candidates.filter(
    (one, index) =>
      !candidates.some(
        (other, at) => at !== index && covers(other, one) && (at < index || !covers(one, other)),
      ),
  );
}

function severalSent({ name }: DraftSample, meant: readonly SentReads[]): string {
  const each = meant.map(
    ({ barcode, jobId, topUp }) =>
      `${barcode === null ? '' : `${barcode} `}from ${runsInWords(topUp)} (analysis ${jobId})`,
  );
  return `More than one sample was sent as ${name}, so no reads can be added to it: ${each.join('; ')}. Correct the analysis whose name is wrong, or send these reads alone.`;
}
