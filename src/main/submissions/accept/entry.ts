/** The two ways in for reads that a person chose: a reviewed draft, and paths on a command line. */
import type { Draft } from '../../../shared/draft';
import { errorsIn, warningProblem, type Problem } from '../../../shared/problem';
import type { Account } from '../../account/account';
import type { Owner } from '../../auth/auth';
import { RequestFailure } from '../../http/transport';
import type { Drafts } from '../../intake/drafts/drafts';
import { planDraft, type PlanContext } from '../../intake/plan/plan';
import { reviewDraft, tidy } from '../../intake/plan/review';
import { readUnreviewed, type DraftChoices } from '../../intake/drafts/unreviewed';
import type { CheckDepth } from '../../reads/report';
import { groupBy } from '../../support/collections';
import { ProblemsFailure } from '../failures';
import { accept, type Acceptance } from './accept';
import type { Tools } from '../ports';

export type EntryTools = Tools & { account: Account; drafts: Drafts };
export type PathChoices = DraftChoices & { again: boolean; checks: CheckDepth };
type Accepted = { ids: string[]; problems: Problem[] };

export async function enterDraft(
  tools: EntryTools,
  draftId: string,
  again: boolean,
  signal: AbortSignal,
): Promise<string[]> {
  const { ids } = await enter(
    tools,
    [tools.drafts.get(draftId)],
    await signedInAccount(tools, signal),
    { again, checks: 'full', origin: 'window' },
    signal,
    // In the one transaction, so that neither a double click nor a crash can submit the draft twice.
    () => {
      tools.drafts.get(draftId);
      tools.drafts.discard(draftId);
    },
  );
  return ids;
}

export async function enterPaths(
  tools: EntryTools,
  paths: readonly string[],
  choices: PathChoices,
  signal: AbortSignal,
): Promise<Accepted> {
  // The lab's rules are fetched while the files are read. A failure is met when they are needed.
  const signedIn = signedInAccount(tools, signal);
  signedIn.catch(() => undefined);
  const drafts = await readUnreviewed(tools.checker, paths, choices, signal);
  // What is wrong with the input is said before a sign-in is asked for.
  const found = drafts.flatMap((draft) => reviewDraft(draft, null).problems);
  refuse(found.some(({ code }) => code === 'nothing-to-send') ? tidy(found) : errorsIn(found));
  const { again, checks } = choices;
  const acceptance = { again, checks, origin: 'command-line' } as const;
  const { ids, problems } = await enter(tools, drafts, await signedIn, acceptance, signal);
  return { ids, problems: [...problems, ...drafts.flatMap(leftOutSamples)] };
}

/** The window shows these in its table; a command has to say so. */
function leftOutSamples({ defaultName, samples }: Draft): Problem[] {
  const byReason = groupBy(samples, ({ exclusion }) => exclusion?.reason ?? null);
  return [...byReason].flatMap(([reason, own]) =>
    reason === null
      ? []
      : warningProblem(
          'samples-left-out',
          `Left out of ${defaultName}: ${own.map(({ name }) => name).join(', ')}. ${reason}`,
        ),
  );
}

async function enter(
  tools: EntryTools,
  drafts: readonly Draft[],
  { owner, account, profile }: PlanContext & { owner: Owner },
  acceptance: Omit<Acceptance, 'owner'>,
  signal: AbortSignal,
  onAccepted?: () => void,
): Promise<Accepted> {
  const planned = drafts.map((draft) => planDraft(draft, { account, profile }));
  const problems = planned.flatMap((outcome) => outcome.problems);
  refuse(errorsIn(problems));
  const notices = planned
    .flatMap(({ analyses }) => analyses.flatMap(({ resolved }) => resolved.notices))
    .map(({ code, message }) => warningProblem(code, message));
  const accepted = await accept(
    tools,
    planned.flatMap(({ plans }) => plans),
    { ...acceptance, owner },
    signal,
    onAccepted,
  );
  return { ids: accepted.ids, problems: tidy([...problems, ...notices, ...accepted.problems]) };
}

/** A lab's rules as they are now; in an outage, as last seen, so that work can still be queued. */
async function signedInAccount(
  { settings, auth, account }: EntryTools,
  signal: AbortSignal,
): Promise<PlanContext & { owner: Owner }> {
  const profile = settings.service();
  const owner = await auth.requireOwner();
  const known = account.known(owner);
  const current = await account
    .fetch(owner, { signal, patience: known ? 'brief' : 'endless' })
    .catch((error: unknown) => {
      if (known && error instanceof RequestFailure && error.facts.retry !== 'fatal') return known;
      throw error;
    });
  return { owner, profile, account: current };
}

function refuse([first, ...others]: readonly Problem[]): void {
  if (first) throw new ProblemsFailure([first, ...others]);
}
