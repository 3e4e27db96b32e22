/** Gives a run's drafts to the queue: batch by batch while it grows, and for good when it has finished. */
import type { AccountDetails } from '../../../shared/account';
import { isNegativeControl, type Draft } from '../../../shared/draft';
import { errorsIn } from '../../../shared/problem';
import type { Owner } from '../../auth/auth';
import { planDraft, type Plan } from '../../intake/plan/plan';
import { allFiles, chosenFiles, chosenSamples } from './choices';
import type { Folder } from '../folders/store';
import {
  attention,
  NEEDS_APPROVAL,
  NEEDS_CONTROL,
  PARTLY_SENT,
  QUEUED,
  skipped,
  type Outcome,
} from './outcome';
import type { WatchTools } from '../ports';
import { holdsWork, submissionsOf, type Run } from './store';
import { unsentAmong } from './twins';

export type Handover = {
  folder: Folder;
  run: Run;
  drafts: readonly Draft[];
  owner: Owner;
  account: AccountDetails;
  isFinal: boolean;
  /** The watched run that these reads came from, where they lie in no run's folder. */
  source: Run | null;
};

/** Call it in a transaction that also saves the run. Null means that there is nothing to report yet. */
export function handOver(
  tools: WatchTools,
  { folder, run, drafts, owner, account, isFinal, source }: Handover,
): Outcome | null {
  const { collector } = tools.submissions;
  const { config } = folder;
  const profile = tools.settings.service();
  const planned = drafts
    .filter((draft) => chosenSamples([draft]).length > 0)
    .map((draft) => ({ draft, ...planDraft(draft, { account, profile }) }));
  const errors = errorsIn(planned.flatMap(({ problems }) => problems));
  const [error] = errors;
  if (error) {
    // While it grows, only wrong options are worth a person's time: the rest may mend itself.
    return isFinal || /^(enforced|unknown-lab|sample-type|platform)/.test(error.code)
      ? attention(
          error.code,
          errors
            .slice(0, 3)
            .map(({ message }) => message)
            .join(' '),
        )
      : null;
  }

  const earlier = sentBefore(tools, folder, run, drafts);
  if (earlier) return isFinal ? earlier : null;
  if (source)
    return attention(
      PARTLY_SENT,
      `Its reads come from the run ${source.record.name} in ${source.path}, so Readlift does not send them a second time by itself. Review it to send them.`,
    );

  const plans = new Map(
    planned.flatMap(({ draft, plans: own }) => own.map((plan) => [slotOf(draft, plan), plan])),
  );
  const uncontrolled = [...plans.values()].find(
    ({ samples }) => !samples.some(({ negativeControl }) => negativeControl),
  );
  const { approved, submitNow } = run.requests;
  if (isFinal && config.requireControl && uncontrolled && !approved) {
    return attention(
      NEEDS_CONTROL,
      `“${uncontrolled.name}” has no negative control with reads, and this folder requires one. Attach a sheet that names it, or approve the run without one.`,
    );
  }
  if (config.mode === 'ask-before-upload' && !approved && !submitNow) {
    return isFinal ? attention(NEEDS_APPROVAL, 'It has finished. Approve it to upload and submit it.') : null;
  }

  const collection = {
    owner,
    approved: config.mode === 'automatic' || approved || submitNow,
    joined: config.join ?? false,
    sealed: isFinal,
    sheet: run.record.sheet,
  };
  const before = new Map(Object.entries(run.record.submissions));
  const spare = [...before].filter(([slot]) => !plans.has(slot)).map(([, id]) => id);
  // A change of options alone keeps what has been uploaded.
  const reused = plans.size === 1 && before.size === 1 ? spare.pop() : undefined;
  for (const id of spare) collector.abandon(id, 'Its samples moved to other analyses.');
  run.record.submissions = Object.fromEntries(
    [...plans].map(([slot, plan]) => [slot, collector.collect(before.get(slot) ?? reused, plan, collection)]),
  );
  if (!isFinal) return null;
  if (config.resultsDir !== null)
    for (const id of Object.values(run.record.submissions)) tools.deliveries.want(id, config.resultsDir);
  return submitNow
    ? {
        ...QUEUED,
        code: 'queued-as-it-was',
        detail: 'What was there went to the queue, without waiting for the run to finish.',
      }
    : QUEUED;
}

function slotOf({ run, detected }: Draft, { request: { lab_id: lab, run_options: options } }: Plan): string {
  return JSON.stringify([run?.id ?? detected.platform, options.sample_type, options.molecule_type, lab]);
}

/** A run that was dropped by hand is never sent on top of that. Once it is being collected, a drop of a part is an interim analysis. */
function sentBefore(tools: WatchTools, folder: Folder, run: Run, drafts: readonly Draft[]): Outcome | null {
  const { collector } = tools.submissions;
  const samples = chosenSamples(drafts);
  const telling = samples.every(isNegativeControl)
    ? samples
    : samples.filter((sample) => !isNegativeControl(sample));
  const fingerprints = telling.flatMap(({ files }) => files.map(({ fingerprint }) => fingerprint));
  const holders = collector
    .holders(folder.service, fingerprints)
    .filter((id) => !submissionsOf(run).includes(id));
  const [first] = holders;
  if (first === undefined) return null;
  if (run.kind === 'loose') for (const id of holders) collector.relocate(id, allFiles(drafts));
  const { name } = tools.submissions.get(first);
  if (unsentAmong(tools, folder, chosenFiles(drafts), submissionsOf(run)).length === 0)
    return skipped('already-sent', `Its reads were already sent as “${name}”.`);
  if (holdsWork(run)) return null;
  return attention(
    PARTLY_SENT,
    `Some of its reads were already sent as “${name}”, so Readlift does not send it by itself. Review it to send the rest.`,
  );
}
