/** What a plan means beside what was sent before: new work, the very same request, or something to ask about. */
import type { Earlier, Precedent, Repeat } from '../../../shared/repeats';
import type { Owner } from '../../auth/auth';
import { ownUploads, type Plan } from '../../intake/plan/plan';
import { groupBy } from '../../support/collections';
import { SOURCE_UNREADABLE } from '../../transfer/source-failure';
import type { Tools } from '../ports';
import { BAD_READS, wasNeverPosted } from '../status';
import type { Submission } from '../store';
import {
  contentKeyOf,
  digest,
  isAsStrict,
  nameAlike,
  namesChanged,
  NO_KEY_YET,
  optionsKeyOf,
} from './identity';
import type { Findings } from './investigate';
import { isRemainderOf } from './remainder';
import { sentBefore } from './sent-before';

export type Comparison = {
  plan: Plan;
  /** Null when nothing stands in its way. */
  repeat: Repeat | null;
  /** The newest submission of the very same request. */
  sameRequest: Submission | null;
  /** Those that were never posted and cannot go on as they are, which make way for it. */
  replaces: Submission[];
};

type Context = { owner: Owner; findings: Findings; siblings: ReadonlySet<string> };

/** All are compared before any is stored, since the plans of one run may share a control. */
export function compareAll(
  tools: Tools,
  owner: Owner,
  plans: readonly Plan[],
  findings: Findings,
): Comparison[] {
  const siblings = new Set(plans.map(({ uploads }) => contentKeyOf(uploads)));
  return plans.map((plan) => compare(tools, plan, { owner, findings, siblings }));
}

function withContentKey({ transfer }: Tools, submission: Submission): Submission {
  if (submission.contentKey !== NO_KEY_YET) return submission;
  return { ...submission, contentKey: contentKeyOf(transfer.store.withSources(submission.id)) };
}

function compare(tools: Tools, plan: Plan, { owner, findings, siblings }: Context): Comparison {
  const { store, transfer } = tools;
  const [contentKey, optionsKey] = [contentKeyOf(plan.uploads), optionsKeyOf(plan)];
  const likenessOf = (submission: Submission): Pick<Precedent, 'likeness' | 'otherNames'> => {
    if (submission.contentKey !== contentKey || findings.differing.has(submission.id))
      return { likeness: 'some-files', otherNames: [] };
    const otherNames = namesChanged(
      transfer.store.withSources(submission.id),
      plan.uploads,
      nameAlike(submission.recipe, plan.recipe),
    );
    if (otherNames.length > 0) return { likeness: 'other-names', otherNames };
    const isPreparedAlike =
      isAsStrict(plan.recipe, submission.recipe) && isAsStrict(submission.recipe, plan.recipe);
    return {
      likeness: isPreparedAlike && submission.optionsKey === optionsKey ? 'same' : 'other-options',
      otherNames,
    };
  };
  const files = filesInQuestion(tools, plan);
  const except = plan.reopens === undefined ? [] : [plan.reopens];
  const answer = sentBefore(tools, { service: owner.service, files, except });
  const precedents = [...answer.earlier, ...ofSameRun(tools, owner, plan, findings)].flatMap(
    (earlier): Precedent[] => {
      const submission = withContentKey(tools, store.get(earlier.id));
      // The other analyses of a mixed run share its controls, which is no sign of a repeat.
      if (submission.contentKey !== contentKey && siblings.has(submission.contentKey)) return [];
      if (isRemainderOf(tools, plan, earlier.id)) return [];
      const likeness =
        earlier.by === 'run' ? { likeness: 'same-run' as const, otherNames: [] } : likenessOf(submission);
      return [{ ...earlier, ...likeness, isOwn: submission.owner.userId === owner.userId }];
    },
  );

  const same = precedents.find(({ isOwn, likeness }) => isOwn && likeness === 'same');
  const replaces = precedents.flatMap(({ id, isOwn, likeness }) => {
    const submission = store.get(id);
    const { status } = submission;
    const isRenamed =
      likeness === 'other-names' &&
      submission.optionsKey === optionsKey &&
      isAsStrict(plan.recipe, submission.recipe);
    // What was queued must not go on to send what is now to be kept back.
    const isLooser =
      likeness !== 'some-files' &&
      likeness !== 'same-run' &&
      isAsStrict(plan.recipe, submission.recipe) &&
      !isAsStrict(submission.recipe, plan.recipe);
    const isStuck = status.state === 'held' || findings.outdated.has(id) || isRenamed || isLooser;
    const givesWay = isOwn && id !== same?.id && isStuck && wasNeverPosted(status);
    // A correction is never replaced: a fresh drop of its files would lose what a person put right.
    return givesWay && !store.lines.follows(id) && isCovered(tools, submission, plan) ? [submission] : [];
  });
  const elsewhere = findings.elsewhere.get(plan) ?? [];
  const earlier =
    same && !same.hasFailed
      ? [same]
      : [
          ...precedents.filter(({ id }) => !replaces.some((old) => old.id === id)),
          ...elsewhere.map(({ precedent }) => precedent),
        ];
  const sameRequest = same ? store.get(same.id) : null;
  if (earlier.length === 0) return { plan, repeat: null, sameRequest, replaces };

  const standing = !same || same.hasFailed ? 'changed' : same.jobId === null ? 'queued' : 'sent';
  const unsent = new Set(answer.unsent);
  const sent = new Set([
    ...files.filter((file) => !unsent.has(file)).map(({ sample }) => sample),
    ...elsewhere.flatMap((other) => other.samples),
  ]);
  const key = digest([plan.name, contentKey, standing, earlier.map(({ id }) => id)]).slice(0, 16);
  const samples = earlier.length === 1 ? [...sent] : [];
  return { plan, repeat: { key, name: plan.name, standing, samples, earlier }, sameRequest, replaces };
}

/**
 * The plan's files that could be a repeat. Two kinds are expected to be in other submissions and are left out: those
 * of the analysis that is being run again, and the shared controls of a held one that is being replaced.
 */
function filesInQuestion({ store }: Tools, plan: Plan): { fingerprint: string; sample: string }[] {
  const base = plan.follows?.submissionId ?? plan.reopens;
  const inBase = base === undefined ? new Set() : store.holders.fingerprintsOf(base);
  const controls = new Set(plan.samples.filter(({ role }) => role !== 'sample').map(({ id }) => id));
  return ownUploads(plan).flatMap(({ sources, sample, sampleId }) =>
    sources
      .filter(({ fingerprint }) => !inBase.has(fingerprint) || (!plan.follows && !controls.has(sampleId)))
      .map(({ fingerprint }) => ({ fingerprint, sample })),
  );
}

/**
 * Earlier submissions with one of these samples from the run that its read headers name. Other samples of that run do
 * not count.
 */
function ofSameRun(tools: Tools, { service }: Owner, plan: Plan, { runs }: Findings): Earlier[] {
  const marks = runs.get(plan);
  // A Nanopore run without barcodes is one sample, whatever its file is called.
  const isNanopore = plan.request.run_options.platform === 'NANOPORE';
  return [...groupBy(plan.samples, ({ id }) => marks?.get(id))].flatMap(([mark, samples]) => {
    if (mark === undefined) return [];
    const names = new Set(samples.map(({ name }) => name));
    const barcodes = new Set(
      samples.map(({ barcode }) => barcode).filter((barcode) => barcode ?? isNanopore),
    );
    return sentBefore(tools, { service, files: [], runs: [mark] }).earlier.filter(({ id }) =>
      tools.samples.manifest(id).sent.some(({ name, barcode }) => names.has(name) || barcodes.has(barcode)),
    );
  });
}

/** Whether the plan takes in every sample of an earlier submission, so that cancelling that one loses none. */
function isCovered({ transfer }: Tools, earlier: Submission, plan: Plan): boolean {
  const files = new Set(
    plan.uploads.flatMap(({ sources }) => sources.flatMap(({ path, fingerprint }) => [path, fingerprint])),
  );
  // Leaving out the sample that held it is the usual way forward; the record shows the replacement.
  const { hold } = earlier.status;
  const faulty = new Set(hold?.code === BAD_READS || hold?.code === SOURCE_UNREADABLE ? hold.paths : []);
  const own = transfer.store.withSources(earlier.id).filter(({ addedFrom }) => addedFrom === null);
  const samples = groupBy(own, ({ sampleId }) => sampleId);
  return [...samples.values()].every((uploads) => {
    const sources = uploads.flatMap((upload) => upload.sources);
    return (
      sources.every(({ path, fingerprint }) => files.has(path) || files.has(fingerprint)) ||
      sources.some(({ path }) => faulty.has(path))
    );
  });
}
