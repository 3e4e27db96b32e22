import type { Job } from '../../../shared/service/responses';
import { retrying } from '../../http/retry';
import { compareUnclaimed, listNamesakes } from '../repeats/namesakes';
import type { Work } from '../ports';
import { SEVERAL_JOBS } from '../status';

const FIRST_LOOK_MS = 250;
const LONGEST_LOOK_MS = 10_000;

/** After a post with no clear answer, keeps listing until the job shows or it is safe to say that there is none. */
export async function settle(work: Work): Promise<void> {
  const { store, tracker, settings, id, signal } = work;
  const { clock } = work.transfer;
  tracker.waitFor('confirmation');
  let clearSince: number | null = null;
  for (let pause = FIRST_LOOK_MS; ; pause = Math.min(pause * 2, LONGEST_LOOK_MS)) {
    const { askedAt, outcome } = await retrying(
      async () => {
        try {
          const began = clock.monotonic();
          return { askedAt: began, outcome: await claimOwnJob(work, await listNamesakes(work)) };
        } catch (error) {
          clearSince = null;
          throw error;
        }
      },
      { clock, signal, patience: 'endless', onWait: tracker.retries() },
    );
    if (outcome.type === 'decided') return;
    clearSince ??= clock.monotonic();
    const leftMs = settings.current().settleSeconds * 1000 - (askedAt - clearSince);
    if (leftMs <= 0) {
      if (outcome.unproven.length > 0) holdForChoice(work, outcome.unproven);
      else store.apply(id, { type: 'settled-without-job' });
      return;
    }
    await clock.sleep(Math.min(pause, leftMs), signal);
  }
}

/**
 * Looks for the job that an unclear post made: a new one with this name, owner and inputs, which no other submission
 * has. `unproven` are candidates that do not list their inputs yet.
 */
export async function claimOwnJob(
  work: Work,
  namesakes: readonly Job[],
): Promise<{ type: 'decided' } | { type: 'none'; unproven: string[] }> {
  const { owner, status } = work.store.get(work.id);
  const before = status.jobsBeforePost;
  if (before === null) return { type: 'none', unproven: [] };
  const { same, unknown } = await compareUnclaimed(
    work,
    namesakes.filter((job) => job.owner_id === owner.userId && !before.includes(job.id)),
  );
  const [jobId, rival] = same;
  if (jobId === undefined) return { type: 'none', unproven: unknown };
  if (rival === undefined) work.store.apply(work.id, { type: 'submitted', jobId }, { foundBy: 'settling' });
  else holdForChoice(work, same);
  return { type: 'decided' };
}

export function holdForChoice({ store, id }: Work, candidateJobIds: string[]): void {
  const message = `The service's answer was lost, and Readlift cannot tell which new analysis of this name is this one (${candidateJobIds.join(', ')}). Look at it under Analyses, then link it or cancel.`;
  store.apply(id, { type: 'hold', hold: { code: SEVERAL_JOBS, message, candidateJobIds } });
}
