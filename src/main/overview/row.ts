/** How far a run has got. Pure. */
import { formatCount, plural, secondsLeftOf } from '../../shared/format';
import { isUnsent, wasLeftToOther } from '../../shared/outcome';
import {
  RUN_STEPS,
  type Need,
  type RunRow,
  type RunStage,
  type RunStep,
  type StepView,
} from '../../shared/overview';
import { waitInWords, type SubmissionView } from '../../shared/submission';
import { STILL_SEQUENCING } from '../../shared/watch';
import { sumOf } from '../support/collections';
import type { Analysis, Run, Sample } from './run';

const STAGES: Record<RunStep, RunStage> = {
  sequenced: 'sequencing',
  checked: 'checking',
  uploaded: 'uploading',
  analysed: 'analysing',
  saved: 'saving',
};

const ELSEWHERE: Partial<Record<string, RunStage>> = {
  'with-other': 'elsewhere',
  'sent-by-other': 'sent-elsewhere',
};

const latest = (times: (string | null | undefined)[]): string | null =>
  times.reduce<string | null>((last, time) => (time && time > (last ?? '') ? time : last), null);

const isSaved = ({ delivery, saved }: Analysis): boolean =>
  delivery ? delivery.state === 'saved' : Boolean(saved?.savedAt);

const isMeant = ({ outcome }: Sample): boolean =>
  !isUnsent(outcome) && outcome.outcome !== 'cancelled' && outcome.outcome !== 'superseded';

const isWatching = ({ watched }: Run): boolean =>
  watched?.view.state === 'waiting' || watched?.view.state === 'attention';

const isAhead = ({ state }: StepView): boolean => state !== 'done' && state !== 'none';

/** `needs` are all that stand in this run's way. */
export function rowOf(run: Run, needs: readonly Need[], now: number): RunRow {
  const { key, watched, analyses, moving: samples } = run;
  const current = [...new Set(samples.filter(isMeant).flatMap(({ analysis }) => analysis ?? []))];
  const open = current.map(({ view }) => view).filter(({ jobId }) => jobId === null);
  const isDropped = current.length === 0 && !isWatching(run);
  const elsewhere = ELSEWHERE[watched?.view.code ?? ''];
  const steps = stepsOf(run, current, isDropped, now).map((step): StepView =>
    elsewhere && step.step !== 'sequenced' ? { ...step, state: 'none' } : step,
  );
  const next = steps.find(isAhead);
  // Trouble that a person has seen is no longer a need, and is not a success either.
  const ending =
    next?.state === 'trouble' ? 'failed' : next ? STAGES[next.step] : isWatching(run) ? 'checking' : 'done';
  const isPaused = open.some(({ state }) => state === 'paused');
  const here = isDropped ? 'not-sent' : isPaused ? 'paused' : ending;
  const stage = needs.length > 0 ? 'needs-you' : (elsewhere ?? here);
  if (needs.some(({ canAcknowledge }) => !canAcknowledge)) markStop(steps, samples.filter(isMeant).length);
  const named = analyses.findLast(({ interim }) => !interim) ?? analyses[0];
  return {
    key,
    name: watched?.view.name ?? (current.length > 1 ? named?.runName : null) ?? named?.view.name ?? '',
    path: watched?.view.path ?? analyses[0]?.path ?? null,
    stage,
    detail: needs[0]?.title ?? detailOf(run, stage, open),
    steps,
    sampleCount: samples.length,
    upload: uploadOf(open),
    ownerEmail: named?.view.ownerEmail ?? watched?.ownerEmail ?? null,
    changedAt:
      latest([watched?.changedAt, ...analyses.map(({ changedAt }) => changedAt)]) ??
      new Date(watched?.finishedAt ?? now).toISOString(),
  };
}

/** Where every file has arrived, as before an approval, it is the analysis that has stopped. */
function markStop(steps: StepView[], meant: number): void {
  for (const step of steps.filter(isAhead)) {
    const hasArrived = step.step === 'uploaded' && meant > 0 && step.samples === meant;
    step.state = hasArrived ? 'done' : 'trouble';
    if (!hasArrived) return;
  }
}

function stepsOf(run: Run, current: Analysis[], isDropped: boolean, now: number): StepView[] {
  const { watched, moving: samples } = run;
  // An interim analysis brings a run no nearer to its end.
  const finals = current.filter(({ interim }) => !interim || !isWatching(run));
  const meant = samples.filter(isMeant);
  const finishedAt = watched?.finishedAt ?? null;
  const hasFinished = finishedAt !== null && finishedAt <= now;
  const isSequenced = !watched || isDropped || hasFinished || finals.some(({ sealed }) => sealed);
  const passing = (test: (analysis: Analysis, sample: Sample) => boolean): number =>
    meant.filter(
      (sample) => sample.analysis && finals.includes(sample.analysis) && test(sample.analysis, sample),
    ).length;
  const wantsResults =
    finals.some(({ delivery, saved }) => delivery ?? saved?.savedAt) ||
    (watched?.wantsResults === true && !finals.some(({ sealed }) => sealed));
  const counts: Record<RunStep, number> = {
    sequenced: isSequenced ? samples.filter(({ outcome }) => outcome.outcome !== 'no-reads').length : 0,
    checked: passing(({ sealed, unchecked }, { id }) => sealed && !unchecked.has(id)),
    uploaded: passing(({ sealed, unstored }, { id }) => sealed && !unstored.has(id)),
    analysed: passing((_, { outcome }) => outcome.outcome === 'analysed'),
    saved: passing((analysis, { outcome }) => outcome.outcome === 'analysed' && isSaved(analysis)),
  };
  const all = (step: RunStep): boolean => isSequenced && meant.length > 0 && counts[step] === meant.length;
  const isPosted = finals.length > 0 && finals.every(({ view }) => view.jobId !== null);
  const outcomes = new Set(meant.map(({ outcome }) => outcome.outcome));
  const state = (isDone: boolean, isGoing: boolean): StepView['state'] =>
    isDropped ? 'none' : isDone ? 'done' : isGoing ? 'going' : 'ahead';
  const isOwed = finals.some((own) => own.view.jobStatus === 'success' && own.delivery && !isSaved(own));
  const states: Record<RunStep, StepView['state']> = {
    sequenced: isSequenced ? 'done' : 'going',
    checked: state(all('checked'), isSequenced),
    uploaded: state(all('uploaded') && isPosted, finals.length > 0),
    analysed:
      outcomes.has('analysis-failed') && !outcomes.has('analysing') && isPosted
        ? 'trouble'
        : state(all('analysed'), isPosted),
    saved: wantsResults ? state(all('analysed') && !isOwed, isOwed) : 'none',
  };
  const sequenced = hasFinished ? new Date(finishedAt).toISOString() : null;
  const lastCheck = latest(finals.map(({ checkedAt }) => checkedAt));
  const times: Record<RunStep, string | null> = {
    sequenced,
    // Batches are checked as they come, but a run is not checked until it has ended.
    checked: lastCheck && latest([lastCheck, sequenced]),
    uploaded: latest(finals.map(({ submittedAt }) => submittedAt)),
    analysed: latest(finals.map(({ jobChangedAt, submittedAt }) => jobChangedAt ?? submittedAt)),
    saved: latest(finals.map(({ saved }) => saved?.savedAt)),
  };
  return RUN_STEPS.map((step) => ({
    step,
    state: states[step],
    time: states[step] === 'done' ? times[step] : null,
    samples: counts[step],
  }));
}

function detailOf(
  { watched, moving: samples, analyses }: Run,
  stage: RunStage,
  open: SubmissionView[],
): string | null {
  if (stage === 'sent-elsewhere') return watched?.view.detail ?? null;
  if (stage === 'paused') return 'It is paused.';
  if (stage === 'failed')
    return samples.find(({ outcome }) => outcome.outcome === 'analysis-failed')?.outcome.reason ?? null;
  if (stage === 'saving')
    return analyses.findLast(({ delivery }) => delivery?.detail)?.delivery?.detail ?? null;
  if (stage === 'not-sent')
    return watched && watched.view.state !== 'queued' ? watched.view.detail : 'Its submission was cancelled.';
  if (watched?.view.state === 'waiting')
    return watched.view.code === 'marker' ? STILL_SEQUENCING : watched.view.detail;
  const waiting = open.find(({ waitingFor }) => waitingFor !== null);
  if (waiting) return `${waitInWords(waiting) ?? ''}. ${waiting.reason ?? ''}`.trim();
  const unsent = samples.filter((sample) => !isMeant(sample) && !wasLeftToOther(sample.outcome)).length;
  return unsent > 0 ? `${formatCount(unsent)} of ${plural(samples.length, 'sample')} not sent.` : null;
}

function uploadOf(open: SubmissionView[]): RunRow['upload'] {
  const moving = open.filter(({ state }) => state === 'collecting' || state === 'uploading');
  const total = (figure: 'bytes' | 'bytesSent' | 'bytesPerSecond'): number =>
    sumOf(moving, (view) => view[figure]);
  const [bytes, bytesSent, bytesPerSecond] = [total('bytes'), total('bytesSent'), total('bytesPerSecond')];
  // The last bytes may have left long before the storage answers for them.
  if (bytesSent >= bytes && moving.every(({ filesStored, fileCount }) => filesStored >= fileCount))
    return null;
  const secondsLeft = secondsLeftOf(bytes - bytesSent, bytesPerSecond);
  return { bytes, bytesSent, bytesPerSecond, secondsLeft };
}
