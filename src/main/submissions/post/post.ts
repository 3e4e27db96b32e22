import { hasEnded, hasFailed } from '../../../shared/service/enums';
import type { Job } from '../../../shared/service/responses';
import { retrying } from '../../http/retry';
import { RequestFailure } from '../../http/transport';
import { madeNoJob } from '../../service/client';
import { Failure, messageOf } from '../../support/errors';
import { passGate, warmUpGate } from './gate';
import { holdIfCodeCollides } from '../repeats/collisions';
import { listUnderAnyName, withSameReads } from '../repeats/namesakes';
import { confirmLocks } from '../locks';
import type { Work } from '../ports';
import { giveUpReuse } from '../accept/reuse';
import { isFreeToPost } from '../rights/meet';
import { claimOwnJob, holdForChoice } from './settle';
import { withoutEmptied } from '../stage/emptied';
import { renewRecipe } from '../stage/recipe';
import { FILES_REFUSED, POSSIBLE_DUPLICATE } from '../status';
import { confirmRelease } from '../updating';
import { confirmClaim, confirmRules } from '../watched';

/** On quitting, a post that is out gets this long to be answered, which saves settling it later. */
const GRACE_MS = 2000;
/** How long to wait for a running job of the same name to list its input files. */
const INPUTS_WITHIN_MS = 60_000;
const INPUTS_LOOK_MS = 2000;

type Patience = { endsAt: number | null };

/** Asks for the job. It tries again only while it is certain that no job was made. */
export async function post(work: Work): Promise<void> {
  const { tracker, signal } = work;
  tracker.waitFor(null);
  const patience = { endsAt: null };
  await retrying(() => postOnce(work, patience), {
    clock: work.transfer.clock,
    signal,
    patience: 'endless',
    onWait: tracker.retries(),
  });
}

async function postOnce(work: Work, patience: Patience): Promise<void> {
  const namesakes = await lookForEarlierJob(work, patience);
  if (!namesakes) return;
  const fileIds = await passGate(work);
  if (!fileIds || holdIfRepacked(work)) return;
  await confirmClaim(work);
  await work.rights.withRights(work.id, () => askForJob(work, fileIds, namesakes));
}

/** The jobs of the same name, once none of them can be this run's. Null if the submission is not to be posted now. */
async function lookForEarlierJob(work: Work, patience: Patience): Promise<readonly Job[] | null> {
  for (;;) {
    warmUpGate(work);
    const { own: namesakes, others } = await listUnderAnyName(work);
    const earlier = await claimOwnJob(work, namesakes);
    if (earlier.type === 'decided') return null;
    if (earlier.unproven.length > 0) {
      holdForChoice(work, earlier.unproven);
      return null;
    }
    if (holdIfCodeCollides(work) || !(await isFreeToPost(work))) return null;
    const elsewhere = await sentElsewhere(work, [...namesakes, ...others], patience);
    if (elsewhere === 'unknown') continue;
    if (elsewhere.length === 0) return namesakes;
    // The lab folder may have learnt of that job meanwhile.
    if (await isFreeToPost(work)) holdAsDuplicate(work, elsewhere);
    return null;
  }
}

async function askForJob(work: Work, fileIds: string[], namesakes: readonly Job[]): Promise<void> {
  const { ledger, store, client, log, id } = work;
  const request = { ...withoutEmptied(work, id).request, file_ids: fileIds };
  const intended = ledger.durably(() => {
    work.signal.throwIfAborted();
    confirmRules(work.planner, id);
    confirmLocks(work);
    confirmRelease(work);
    if (renewRecipe(work, id) || store.postingRivals(store.get(id)).length > 0) return null;
    return store.apply(id, { type: 'post', jobsBefore: namesakes.map((job) => job.id) }, { request });
  });
  if (!intended) return;

  let jobId: string;
  try {
    jobId = await withGrace(work.signal, (signal) => client.submitJob(request, signal));
  } catch (error) {
    if (madeNoJob(error)) {
      store.apply(id, { type: 'post-refused' });
      if (mayBeAboutFiles(error) && giveUpReuse(work, id)) return;
      throw refusal(error);
    }
    log.warn('A post had no clear answer', {
      submission: id,
      code: error instanceof Failure ? error.code : messageOf(error),
    });
    return;
  }
  store.apply(id, { type: 'submitted', jobId }, { foundBy: 'reply' });
}

/**
 * The ids of jobs with these reads that came from a lost ledger or another workstation. `unknown` means that one has
 * yet to list its files: this has paused, and the caller should look again.
 */
async function sentElsewhere(
  work: Work,
  namesakes: readonly Job[],
  patience: Patience,
): Promise<string[] | 'unknown'> {
  const { store, tracker, transfer, id } = work;
  if (store.get(id).status.again) return [];
  const live = namesakes.filter((job) => !hasFailed(job.job_status));
  const { same, unknown } = await withSameReads(work, live);
  const unseen = live.find((job) => unknown.includes(job.id) && !hasEnded(job.job_status));
  if (same.length > 0 || !unseen) return same;
  patience.endsAt ??= transfer.clock.monotonic() + INPUTS_WITHIN_MS;
  if (transfer.clock.monotonic() >= patience.endsAt) return [];
  tracker.waitFor('same-name', `The service has yet to show the files of analysis ${unseen.id}.`);
  await transfer.clock.sleep(INPUTS_LOOK_MS, work.signal);
  return 'unknown';
}

/** Only a person may link the submission to such a job, which could be another patient's result. */
function holdAsDuplicate(work: Work, same: string[]): void {
  const message = `The service already has an analysis with this name and these files (${same.join(', ')}), which was not sent from here. Link to it if it is this run, or send anyway.`;
  work.store.apply(work.id, {
    type: 'hold',
    hold: { code: POSSIBLE_DUPLICATE, message, candidateJobIds: same },
  });
}

/**
 * Holds the submission if another has the same reads in a different compression, which only the full checks can show.
 */
function holdIfRepacked(work: Work): boolean {
  const { store, id } = work;
  const { owner, status, seq } = store.get(id);
  if (status.again) return false;
  // Of two that are both on their way, the older goes and the newer is held.
  const first = store.holders
    .ofSameReads(owner.service, id)
    .map((other) => store.get(other))
    .find((other) => ['submitting', 'submitted'].includes(other.status.state) || other.seq < seq);
  if (!first) return false;
  const message = `It holds the same reads as “${first.name}” (${first.id}), saved another way. Cancel this, or send anyway, which costs credits again.`;
  store.apply(id, { type: 'hold', hold: { code: POSSIBLE_DUPLICATE, message } });
  return true;
}

/** The service does not document how it refuses a reused file, so any refusal may mean that, except a 402 or 403. */
function mayBeAboutFiles(error: unknown): boolean {
  if (!(error instanceof RequestFailure) || error.facts.retry !== 'fatal') return false;
  return error.facts.aboutFiles === true || ![402, 403].includes(error.facts.status ?? 0);
}

function refusal(error: unknown): unknown {
  if (!(error instanceof RequestFailure) || error.facts.retry !== 'fatal') return error;
  return error.facts.aboutFiles
    ? new Failure(FILES_REFUSED, `${error.message} No analysis was made. Retry to upload the files afresh.`)
    : new Failure('refused', `${error.message} No analysis was made, and the uploaded files are kept.`);
}

async function withGrace<T>(signal: AbortSignal, request: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const late = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const startGrace = (): void => {
    timer = setTimeout(() => {
      late.abort();
    }, GRACE_MS);
  };
  signal.addEventListener('abort', startGrace);
  try {
    return await request(late.signal);
  } finally {
    signal.removeEventListener('abort', startGrace);
    clearTimeout(timer);
  }
}
