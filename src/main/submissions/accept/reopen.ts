/** Run again, Correct and Back to draft: a submission comes back as a draft, and stays as it is until that is accepted. */
import type { SourceFile } from '../../../shared/source-file';
import type { Plan } from '../../intake/plan/plan';
import { snapshot } from '../../reads/snapshot';
import { Failure } from '../../support/errors';
import type { EntryTools, Tools } from '../ports';
import { canReopen, pathsToTakeAsTheyAre, wasNeverPosted } from '../status';
import type { Submission } from '../store';
import { inputsToReopen, optionsSent } from './reopened-inputs';

/** Starts from the current analysis of its line. With a `reason` it is a correction. Gives the draft's id. */
export function runAgain(tools: EntryTools, asked: Submission, reason: string | null): string {
  if (asked.status.jobId === null)
    throw new Failure('not-possible', `“${asked.name}” has no analysis yet, so there is none to run again.`);
  if (reason?.trim() === '')
    throw new Failure(
      'reason-needed',
      'Say why it is being corrected: the reason goes on both receipts.',
      'input',
    );
  const { id, name, jobId } = tools.store.lines.current(asked.id);
  if (jobId === null)
    throw new Failure(
      'line-busy',
      `“${name}” follows this analysis and is still in the queue. Wait until it is submitted, or cancel it.`,
    );
  const current = tools.store.get(id);
  const { rules, ...inputs } = inputsToReopen(tools, current);
  return tools.drafts.open({
    // What was left to the lab's defaults stays as it was sent, even if they have changed since.
    inputs: { ...inputs, rules: { ...rules, options: { ...optionsSent(tools, current), ...rules.options } } },
    follows: { submissionId: id, name, reason: reason?.trim() ?? null },
  });
}

/** Asking twice gives the same draft. */
export async function backToDraft(tools: EntryTools, held: Submission): Promise<string> {
  const { id, name, status } = held;
  if (!canReopen(status))
    throw new Failure(
      'not-possible',
      `“${name}” cannot go back to a draft. Only a held submission can, and only if the service certainly has no analysis of it.`,
    );
  const mended: SourceFile[] = [];
  for (const path of pathsToTakeAsTheyAre(status)) {
    const file = await snapshot(path).catch(() => null);
    if (file) mended.push(file);
  }
  return tools.drafts.open({
    id: `held-${id}`,
    inputs: inputsToReopen(tools, held, mended),
    follows: tools.store.lines.follows(id) ?? undefined,
    reopens: id,
  });
}

/** Asked in the accepting transaction, since a draft may have been open while what it came from moved on. */
export function confirmStart({ store }: Tools, { follows, reopens }: Plan): void {
  const held = reopens === undefined ? null : store.get(reopens);
  const isWaiting = held !== null && held.status.state !== 'cancelled';
  if (isWaiting && !wasNeverPosted(held.status))
    throw new Failure(
      'moved-on',
      `“${held.name}” has gone on in the queue since this draft was opened, so nothing was sent now. Discard the draft, and see its run on Today.`,
    );
  if (!follows) return;
  const start = isWaiting ? held.id : follows.submissionId;
  const current = store.lines.current(start);
  if (current.id === start) return;
  const which = current.jobId === null ? 'still in the queue' : `analysis ${current.jobId}`;
  throw new Failure(
    'moved-on',
    `Since this draft was opened, “${current.name}” (${which}) has become the current analysis of these samples, so nothing was sent now. Discard the draft, and start again from that analysis.`,
  );
}
