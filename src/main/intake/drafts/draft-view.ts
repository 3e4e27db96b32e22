import type { AccountDetails } from '../../../shared/account';
import type { Draft } from '../../../shared/draft';
import { flagsOf, included, isControl, roleOf } from '../../../shared/draft-sample';
import type { DraftSummary, DraftView, SampleView } from '../../../shared/draft-view';
import type { Problem } from '../../../shared/problem';
import { groupBy, sumOf } from '../../support/collections';
import { nameOf, resolveFor } from '../plan/analyses';
import { undoable } from './edit-requests';
import type { Examination } from './examination';
import type { HostCounting } from './host-counting';
import { inLabTerms } from '../plan/metadata';
import { sheetInUse } from '../plan/missing';
import type { Planned } from '../plan/plan';
import { canJoin, unitsOf } from '../plan/remote-names';
import { everythingLeftOut, tidy, type Review } from '../plan/review';
import { bytesOf } from '../plan/sample-problems';
import { tableOf } from '../sheets/table';

/** More than this would only bury the first; each sample still shows its own. */
const PROBLEMS_SHOWN = 200;

export function summaryOf(id: string, draft: Draft): DraftSummary {
  return {
    id,
    name: nameOf(draft),
    sampleCount: included(draft.samples).length,
  };
}

export function labKeysOf(draft: Draft, { analyses }: Review, account: AccountDetails | null): string[] {
  const labs =
    analyses.length > 0
      ? analyses.map(({ resolved }) => resolved.lab)
      : [resolveFor(draft, {}, account).resolved.lab];
  return [...new Set(labs.flatMap((lab) => lab?.metadataKeys ?? []))];
}

export function viewOf(
  draftId: string,
  draft: Draft,
  review: Planned,
  account: AccountDetails | null,
  examination: Examination,
  counting: HostCounting | undefined,
): Omit<DraftView, 'topUp' | 'protection'> {
  const sent = review.named.map(({ sample }) => sample);
  const problems = tidy([
    ...review.problems,
    ...examination.problemsOf(sent).map((problem) => (draft.follows ? excused(problem) : problem)),
    ...(counting?.problemsOf(sent) ?? []),
  ]);
  const byPath = groupBy(problems, ({ path }) => path);
  const labKeys = labKeysOf(draft, review, account);
  const stems = new Map(review.named.map(({ sample, stem }) => [sample, stem]));
  const samples = draft.samples.map((sample): SampleView => {
    const { id, name, barcode, sampleType, moleculeType, lab, exclusion, files } = sample;
    const added = sample.topUp?.uploads.flatMap(({ sources }) => sources) ?? [];
    const own: Problem[] = files.flatMap(({ path }) => byPath.get(path) ?? []);
    return {
      id,
      name,
      barcode,
      sampleType,
      moleculeType,
      lab: lab === null ? null : (resolveFor(draft, { lab }, account).resolved.lab?.id ?? lab),
      metadata: inLabTerms(sample.metadata, labKeys, true),
      remoteName: stems.get(sample) ?? null,
      excluded: exclusion !== null,
      exclusionReason: exclusion?.reason ?? null,
      ...flagsOf(roleOf(sample)),
      paired: files.some(({ mate }) => mate === 2),
      fileCount: files.length + added.length,
      bytes: bytesOf(sample) + sumOf(added, ({ size }) => size),
      splittable: unitsOf(sample).length > 1,
      problem: tidy(own)[0] ?? null,
      stats: examination.statsOf(sample),
      hostCounts: counting?.countsOf(sample) ?? null,
    };
  });
  const inUse = sheetInUse(draft);
  const keys = new Set([...labKeys, ...samples.flatMap(({ metadata }) => Object.keys(metadata))]);
  const { follows, reopens, runId, run, evidence, join, shareControls, chosen } = draft;
  return {
    ...summaryOf(draftId, draft),
    version: review.version,
    lastEdit: undoable(draft.inputs.edits)?.type ?? null,
    missing: draft.missing.map(({ id, name, barcode }) => ({ id, name, barcode })),
    follows,
    reopens,
    runId,
    runOwner: runId === undefined ? null : account && { email: account.user.email, labs: account.labs },
    run,
    evidence,
    join,
    shareControls,
    chosen,
    samples,
    sheets: draft.sheets.map(({ path }) => path),
    sheetTable: inUse && tableOf(inUse, chosen),
    leftOutCount: everythingLeftOut(draft).length,
    problems: problems.slice(0, PROBLEMS_SHOWN),
    resolved: resolveFor(draft, {}, account).resolved,
    analyses: review.analyses.map(({ name, resolved, samples: named }) => ({
      name,
      code: review.preparation.code?.('analysis', name) ?? null,
      resolved,
      sampleCount: named.length,
      controlCount: named.filter(({ sample }) => isControl(sample)).length,
    })),
    metadataColumns: [...keys].map((key) => ({ key, sent: labKeys.includes(key) })),
    joinable: sent.some((sample) => canJoin(sample) && unitsOf(sample).length > 1),
    verdict: draft.verdict,
    checking: examination.progress(),
    countingHost: counting?.isCounting ?? false,
  };
}

/** Running again uses the service's copy of a file, so the local one may be gone. */
function excused(problem: Problem): Problem {
  if (problem.code !== 'unreadable') return problem;
  return {
    ...problem,
    severity: 'warning',
    message:
      'Some files are no longer on this computer. They are needed only if their sample is changed, or the service no longer has them.',
  };
}
