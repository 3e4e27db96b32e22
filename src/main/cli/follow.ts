/** What `submit`, `resume` and `queue` share: seeing submissions through, and the exit code that results. */
import { join } from 'node:path';
import type { SubmissionView } from '../../shared/submission';
import type { Engine } from '../engine';
import { Failure } from '../support/errors';
import { EXIT } from './exit';
import type { Invocation } from './invocation';
import { tellLab } from './lab-news';
import { copyReceipts } from './receipt-copies';
import { hostLines, printSubmissions, submissionTask } from './submission-report';
import { withProgress } from './terminal/progress';

/** From here on the submissions are the command's result, however it ends. */
export async function follow(
  invocation: Invocation,
  { submissions, settings, home }: Engine,
  ids: string[],
): Promise<SubmissionView[]> {
  const { output, signal } = invocation;
  if (settings.view().sources.limitRate === 'flag' && (await isEngineRunning(home))) {
    output.note(
      "Another Readlift is doing this data folder's uploads, and --limit-rate cannot limit it. It keeps to its own limit, which the app's Settings can change.",
    );
  }
  const views = (): SubmissionView[] => ids.map((id) => submissions.get(id));
  invocation.printResultSoFar = () => {
    printSubmissions(output, views());
  };
  return withProgress(
    output,
    () => views().map(submissionTask),
    () => submissions.follow(ids, { signal }),
  );
}

async function isEngineRunning(home: string): Promise<boolean> {
  const { tryLock } = await import('../support/lock');
  const lock = tryLock(join(home, 'engine.lock'));
  lock?.release();
  return lock === null;
}

export function throwIfSignedOut(views: SubmissionView[]): void {
  const owners = new Set(
    views.filter(({ waitingFor }) => waitingFor === 'sign-in').map(({ ownerEmail }) => ownerEmail),
  );
  if (owners.size === 0) return;
  throw new Failure(
    'signed-out',
    `${[...owners].join(' and ')} must sign in before this can go on. Progress is kept.`,
    'sign-in',
  );
}

export function exitCodeOf({ submissions }: Engine, views: SubmissionView[]): number {
  const unsent = views.filter(({ state }) => state !== 'submitted');
  if (unsent.length === 0) return EXIT.done;
  // Exit 2 promises that no job was made.
  const isBadInput = unsent.length === views.length && unsent.some((view) => submissions.holdsBadInput(view));
  return isBadInput ? EXIT.input : EXIT.failed;
}

/** Prints the final result. Only once it has been delivered does a later `--again` mean yet another job. */
export async function conclude(invocation: Invocation, engine: Engine, ids: string[]): Promise<void> {
  const { output, signal } = invocation;
  const { submissions } = engine;
  await Promise.all([copyReceipts(invocation, engine), tellLab(engine)]);
  signal.throwIfAborted();
  const views = ids.map((id) => submissions.get(id));
  output.note(...views.flatMap((view) => hostLines(view, submissions.hostOutcomes(view.id))));
  printSubmissions(output, views);
  if (!(await output.flush()) && !signal.aborted) submissions.acknowledge(ids);
}

/** All of the above, for a command that has nothing to add between the steps. */
export async function seeThrough(invocation: Invocation, engine: Engine, ids: string[]): Promise<void> {
  const views = await follow(invocation, engine, ids);
  throwIfSignedOut(views);
  invocation.exitCode = exitCodeOf(engine, views);
  await conclude(invocation, engine, ids);
}
