/** The two ways in for reads that a person chose: a reviewed draft, and paths on a command line. */
import type { Draft } from '../../../shared/draft';
import { FAILED_QC, hasLimits, NOT_MEASURED } from '../../../shared/limits';
import { errorsIn, warningProblem, type Problem } from '../../../shared/problem';
import type { RepeatAnswers } from '../../../shared/repeats';
import type { Owner } from '../../auth/auth';
import { RequestFailure } from '../../http/transport';
import { nameOf } from '../../intake/plan/analyses';
import { limitProblems, qcHoldOf, repeatAdviceOf } from '../../intake/plan/limits';
import { planDraft, type Plan, type PlanContext, type Planned } from '../../intake/plan/plan';
import { reviewDraft, tidy } from '../../intake/plan/review';
import { errorsBeforeUpload } from '../../intake/drafts/before-upload';
import { readUnreviewed, type DraftChoices } from '../../intake/drafts/unreviewed';
import type { CheckDepth } from '../../reads/report';
import { groupBy } from '../../support/collections';
import { Failure } from '../../support/errors';
import { refuse } from '../failures';
import type { EntryTools } from '../ports';
import { investigate } from '../repeats/investigate';
import { confirmCanPrepare } from '../stage/needs';
import { accept } from './accept';
import { judged, type Judging } from './judging';
import { recordRunWithoutSubmission } from './sample-rows';
import { confirmTopUps, lostEarlierReads, topUpUnreviewed } from './top-up';

export type PathChoices = DraftChoices & Judging & { checks: CheckDepth; topUp?: boolean };

/** `failedQc` says, a sentence for each run, what the limits kept back. */
export type Entered = { ids: string[]; problems: Problem[]; failedQc: string[] };

/** `version` is that of the plan that the person saw. `again` is false until they have been asked. */
export type DraftChoice = { version?: string | undefined; again: false | RepeatAnswers };

export async function enterDraft(
  tools: EntryTools,
  draftId: string,
  { version, again }: DraftChoice,
  signal: AbortSignal,
): Promise<string[]> {
  const { drafts, ledger } = tools;
  const draft = drafts.get(draftId);
  const { owner, ...context } = await signedInAccount(tools, signal);
  const planned = planDraft(draft, context);
  confirmVersion(planned, version ?? planned.version);
  const plans = plansOf([planned]);
  await confirmTopUps(tools, draft, owner, signal);
  refuse(await lostEarlierReads(tools, owner, plans));
  const findings = await investigate(tools, owner, plans, signal);
  await confirmCanPrepare(tools, owner, plans, findings);
  await drafts.editsDone();
  // One transaction, so that neither an edit, a double click nor a crash can come between the check and the acceptance.
  return ledger.durably(() => {
    const now = drafts.get(draftId);
    if (now !== draft) confirmVersion(planDraft(now, context), planned.version);
    const consent = { answers: again || {} };
    const { ids, isWhole } = accept(
      tools,
      plans,
      { owner, consent, checks: 'full', origin: 'window' },
      findings,
    );
    if (isWhole) drafts.discard(draftId);
    return ids;
  });
}

function confirmVersion({ version }: Planned, seen: string): void {
  if (version === seen) return;
  throw new Failure(
    'plan-changed',
    'The draft or your lab’s defaults changed while it was being submitted, so nothing was sent. Look it over, then submit again.',
    'input',
  );
}

export async function enterPaths(
  tools: EntryTools,
  paths: readonly string[],
  choices: PathChoices,
  signal: AbortSignal,
): Promise<Entered> {
  // The lab's rules are fetched while the files are read. A failure is met when they are needed.
  const signedIn = signedInAccount(tools, signal);
  signedIn.catch(() => undefined);
  const locked = tools.settings.policy.current.options;
  const alone = await readUnreviewed(tools.checker, paths, { ...choices, locked }, signal);
  const isLimited = alone.some(({ chosen }) => hasLimits(chosen));
  // What is wrong with the input is said before a sign-in is asked for.
  const found = alone.flatMap((draft) => reviewDraft(draft, null).problems).filter(isFault);
  refuse(found.some(({ code }) => code === 'nothing-to-send') ? tidy(found) : errorsIn(found));
  if (choices.checks === 'full' && !isLimited) refuse(await errorsBeforeUpload(tools.checker, alone, signal));
  const { owner, ...context } = await signedIn;
  if (tools.drafts.lackKey(alone)) await tools.drafts.foresight.labKey.wait(signal);
  // Measuring can take long, so what else would stop the command is said first.
  if (isLimited)
    refuse(errorsIn(alone.flatMap((draft) => planDraft(draft, context).problems).filter(isFault)));
  const asker = { ...context, owner, isAsked: choices.topUp ?? false };
  const { drafts: toppedUp, notes } = await topUpUnreviewed(tools, alone, asker, signal);
  const drafts = await judged(tools, owner, toppedUp, choices, signal);
  const held = drafts.filter((draft) => qcHoldOf(draft) !== null);
  const planned = drafts.filter((draft) => !held.includes(draft)).map((draft) => planDraft(draft, context));
  const plans = plansOf(planned);
  refuse(await lostEarlierReads(tools, owner, plans));
  const findings = await investigate(tools, owner, plans, signal);
  await confirmCanPrepare(tools, owner, plans, findings);
  const { again, checks } = choices;
  const { ids, problems } = tools.ledger.durably(() => {
    for (const draft of held) recordRunWithoutSubmission(tools.samples, draft);
    return accept(tools, plans, { owner, consent: { again }, checks, origin: 'command-line' }, findings);
  });
  const ofHeld = held.flatMap(limitProblems).filter(({ severity }) => severity === 'warning');
  return {
    ids,
    problems: [
      ...tidy([...planned.flatMap(warningsOf), ...ofHeld, ...notes, ...problems]),
      ...drafts.flatMap(leftOutSamples),
    ],
    failedQc: drafts.flatMap((draft) => {
      const words = qcHoldOf(draft) ?? repeatAdviceOf(draft);
      return words === null ? [] : `${nameOf(draft)}: ${words}`;
    }),
  };
}

const isFault = ({ code }: Problem): boolean => code !== NOT_MEASURED;

/** The window shows these in its table; a command has to say so. */
function leftOutSamples({ defaultName, samples }: Draft): Problem[] {
  const byReason = groupBy(samples, ({ exclusion }) =>
    exclusion && exclusion.code !== FAILED_QC ? exclusion.reason : null,
  );
  return [...byReason].flatMap(([reason, own]) =>
    reason === null
      ? []
      : warningProblem(
          'samples-left-out',
          `Left out of ${defaultName}: ${own.map(({ name }) => name).join(', ')}. ${reason}`,
        ),
  );
}

function plansOf(planned: readonly Planned[]): Plan[] {
  refuse(errorsIn(planned.flatMap(({ problems }) => problems)));
  return planned.flatMap(({ plans }) => plans);
}

function warningsOf({ problems, analyses }: Planned): Problem[] {
  const notices = analyses.flatMap(({ resolved }) => resolved.notices);
  return [...problems, ...notices.map(({ code, message }) => warningProblem(code, message))];
}

/** A lab's rules as they are now; in an outage, as last seen, so that work can still be queued. */
async function signedInAccount(
  { drafts, auth, account }: EntryTools,
  signal: AbortSignal,
): Promise<PlanContext & { owner: Owner }> {
  const owner = await auth.requireOwner();
  const known = account.known(owner);
  const current = await account
    .fetch(owner, { signal, patience: known ? 'brief' : 'endless' })
    .catch((error: unknown) => {
      if (known && error instanceof RequestFailure && error.facts.retry !== 'fatal') return known;
      throw error;
    });
  return { owner, ...drafts.contextFor(current) };
}
