/** Waiting for analyses and saving their outputs, for `submit` and `download`. */
import { mkdir } from 'node:fs/promises';
import { plural, secondsLeftOf } from '../../shared/format';
import type { DownloadOutcome, DownloadProgress } from '../../shared/jobs';
import { JOB_STATUS_LABELS, labelOf } from '../../shared/labels';
import { hasFailed } from '../../shared/service/enums';
import type { JobResults } from '../../shared/service/responses';
import type { SubmissionView } from '../../shared/submission';
import type { Owner } from '../auth/auth';
import type { Engine } from '../engine';
import { incompleteDownload } from '../results/result-set';
import type { DownloadOptions } from '../jobs/types';
import { Failure, messageOf, needsSignIn } from '../support/errors';
import type { Invocation } from './invocation';
import { withProgress, type Task } from './terminal/progress';

/** Waits for each analysis to end and, given a folder, saves its outputs. True when all of them succeeded. */
export async function awaitResults(
  invocation: Invocation,
  engine: Engine,
  views: SubmissionView[],
  folder: string | undefined,
): Promise<boolean> {
  const owner = await engine.auth.requireOwner();
  const unsaved: Failure[] = [];
  let succeeded = true;
  for (const { name, jobId } of views) {
    if (jobId === null) continue;
    const results = await waitUntilEnded(invocation, engine, owner, jobId, name, folder !== undefined);
    if (hasFailed(results.job_status)) {
      const status = labelOf(JOB_STATUS_LABELS, results.job_status);
      invocation.output.note(
        `${name}: the analysis did not succeed (${status}). To send it once more, add --again.`,
      );
      succeeded = false;
    } else if (folder !== undefined) {
      try {
        // If it cannot be made, the next step says why.
        await mkdir(folder, { recursive: true }).catch(() => undefined);
        const { dir, saved } = await saveWithProgress(invocation, (options) =>
          engine.deliveries.saveNow(owner, results, { ...options, parent: folder, patience: 'endless' }),
        );
        invocation.output.note(`${name}: saved ${plural(saved.length, 'file')} in ${dir}`);
      } catch (error) {
        // One analysis's trouble does not cost the others their results.
        if (!(error instanceof Failure) || needsSignIn(error)) throw error;
        unsaved.push(error);
      }
    }
  }
  if (unsaved.length > 0) throw new Failure('download-incomplete', unsaved.map(messageOf).join(' '));
  return succeeded;
}

function waitUntilEnded(
  { output, signal }: Invocation,
  { jobs }: Engine,
  owner: Owner,
  jobId: string,
  title: string,
  forOutputs: boolean,
): Promise<JobResults> {
  const waiting = (): Task[] => {
    const status = labelOf(JOB_STATUS_LABELS, jobs.statusOf(owner.service, jobId) ?? 'created');
    return [{ id: jobId, title, status: `Waiting for the analysis (${status})`, transfer: null }];
  };
  return withProgress(output, waiting, () => jobs.waitUntilEnded(owner, jobId, { signal, forOutputs }));
}

/** Shows a download's progress, and fails unless it saved every output. */
export async function saveWithProgress(
  { output, signal }: Invocation,
  save: (options: Pick<DownloadOptions, 'signal' | 'onProgress'>) => Promise<DownloadOutcome>,
): Promise<DownloadOutcome> {
  const meter = createMeter();
  const outcome = await withProgress(
    output,
    () => [{ id: 'results', title: 'Results', status: 'Downloading', transfer: meter.transfer() }],
    () => save({ signal, onProgress: meter.update }),
  );
  if (outcome.failed.length > 0) throw incompleteDownload(outcome);
  return outcome;
}

function createMeter(): { update: (progress: DownloadProgress) => void; transfer: () => Task['transfer'] } {
  let first: { at: number; bytesDone: number } | null = null;
  let latest: DownloadProgress | null = null;
  return {
    update(progress) {
      first ??= { at: performance.now(), bytesDone: progress.bytesDone };
      latest = progress;
    },
    transfer() {
      if (!first || !latest) return null;
      const { bytes, bytesDone } = latest;
      const bytesPerSecond =
        (1000 * (bytesDone - first.bytesDone)) / Math.max(1, performance.now() - first.at);
      return {
        bytes,
        bytesDone,
        bytesPerSecond,
        secondsLeft: secondsLeftOf(bytes - bytesDone, bytesPerSecond),
      };
    },
  };
}
