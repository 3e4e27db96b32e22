/** What a submission does on meeting the rights of another workstation. */
import { LabFolderAway } from '../../lab-folder/reach';
import { unlessAborted } from '../../support/abort';
import { messageOf } from '../../support/errors';
import type { Work } from '../ports';
import { holdFor, type Verdict } from './verdict';

const FIRST_LOOK_MS = 250;
const LONGEST_LOOK_MS = 3000;
/** A file that is being made looks empty or torn for a moment, and a job is recorded a moment after its post. */
const MOMENT_MS = 5000;
/** The hold that follows is lifted when the outcome shows, so it need not wait out a long settling. */
const LONGEST_WAIT_MS = 60_000;

/** True if no other workstation is in the way. Otherwise it has waited, ended or been held, and must start over. */
export async function isFreeToPost(work: Work): Promise<boolean> {
  const { rights, tracker, settings, id, signal } = work;
  const { clock } = work.transfer;
  const began = clock.monotonic();
  for (let pause = FIRST_LOOK_MS; ; pause = Math.min(pause * 2, LONGEST_LOOK_MS)) {
    const verdict = await unlessAborted(rights.verdictOn(id), signal);
    // After any wait, the caller's listing of the service's jobs is out of date.
    if (verdict.type === 'free') return pause === FIRST_LOOK_MS;
    const patienceMs =
      verdict.type === 'no-outcome'
        ? Math.min(settings.current().settleSeconds * 1000 + MOMENT_MS, LONGEST_WAIT_MS)
        : verdict.type === 'unreadable' && verdict.file.why !== 'newer'
          ? MOMENT_MS
          : 0;
    const leftMs = patienceMs - (clock.monotonic() - began);
    if (leftMs <= 0) {
      stop(work, verdict);
      return false;
    }
    const other = verdict.type === 'no-outcome' ? verdict.right.workstation : null;
    tracker.waitFor('other-workstation', other && `${other} is sending the same reads.`);
    await work.news(Math.min(pause, leftMs));
  }
}

/** Keeps showing the cause until the folder answers, since each try may hang for a while. */
export async function awaitLabFolder(work: Work, cause: string): Promise<void> {
  const { labFolder, tracker, signal } = work;
  for (let away: string | null = cause; away !== null && labFolder.isSet();) {
    tracker.waitFor('lab-folder', away);
    await work.news(LONGEST_LOOK_MS);
    away = await unlessAborted(
      labFolder.confirm().then(() => null, messageOf),
      signal,
    );
  }
}

/** Spares the upload of what is known to have been sent. Any doubt is left to the gate. */
export async function stopIfSent(work: Work): Promise<boolean> {
  const verdict = await unlessAborted(work.rights.verdictOn(work.id), work.signal).catch((error: unknown) => {
    if (error instanceof LabFolderAway) return null;
    throw error;
  });
  if (verdict?.type === 'sent') stop(work, verdict);
  return verdict?.type === 'sent';
}

/** A watched run needs nobody once it has its job. Whoever dropped reads by hand is asked. */
function stop({ ledger, store, id, signal }: Work, verdict: Exclude<Verdict, { type: 'free' }>): void {
  signal.throwIfAborted();
  const isWatched = ledger.events(['accepted'], { submissionId: id })[0]?.data.origin === 'watch';
  const isDone = isWatched && verdict.type === 'sent' && verdict.isWhole;
  if (isDone && store.apply(id, { type: 'sent-elsewhere', sentBy: verdict.by })) return;
  store.apply(id, { type: 'hold', hold: holdFor(verdict) });
}
