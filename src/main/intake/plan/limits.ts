/**
 * Applies the quality limits before credits are spent. A sample that falls short is left out, and a negative control
 * with too many reads holds its run.
 */
import type { Draft } from '../../../shared/draft';
import {
  included,
  isControl,
  isNegativeControl,
  roleOf,
  type DraftSample,
} from '../../../shared/draft-sample';
import { formatCount, plural } from '../../../shared/format';
import type { EditOf } from '../../../shared/inputs';
import {
  FAILED_QC,
  hasLimits,
  NO_OVERRIDE,
  NOT_MEASURED,
  passedInWords,
  type Limits,
  type QcFailure,
} from '../../../shared/limits';
import { errorProblem, warningProblem, type Problem } from '../../../shared/problem';
import { phredOf } from '../../../shared/phred';
import { formatQuality, yieldWarnings, type Yield } from '../../../shared/yields';
import { sumOf } from '../../support/collections';

/** Reads that are all Q10 must not come out as 9.9999999. */
const QUALITY_SLACK = 1e-6;
const ALONE = { code: 'control-alone', reason: 'Every specimen that it would go with failed the limits.' };

export type Override = { reason: string; failures: QcFailure[] };

/** Null until all of its files have been read to their ends. Reads that a top-up added count too. */
export function yieldOf({ files, topUp }: DraftSample): Yield | null {
  const measures = files.flatMap(({ measure }) => measure ?? []);
  if (measures.length < files.length) return null;
  if (topUp?.measure) measures.push(topUp.measure);
  const sum = (key: 'reads' | 'bases' | 'scoredBases' | 'errors'): number =>
    sumOf(measures, (own) => own[key]);
  const scored = sum('scoredBases');
  return {
    reads: sum('reads'),
    bases: sum('bases'),
    meanQuality: scored > 0 ? phredOf(sum('errors') / scored) : null,
  };
}

function shortfalls(
  { reads, bases, meanQuality }: Yield,
  { minReads = 0, minBases = 0, minQuality = 0 }: Limits,
): string[] {
  const quality = meanQuality === null ? 'no quality scores' : `mean quality ${formatQuality(meanQuality)}`;
  return [
    reads < minReads ? `${plural(reads, 'read')} (the minimum is ${formatCount(minReads)})` : [],
    bases < minBases ? `${plural(bases, 'base')} (the minimum is ${formatCount(minBases)})` : [],
    (meanQuality ?? 0) + QUALITY_SLACK < minQuality
      ? `${quality} (the minimum is Q${String(minQuality)})`
      : [],
  ].flat();
}

function excess({ reads }: Yield, { maxControlReads = Infinity }: Limits): string[] {
  return reads > maxControlReads
    ? [`${plural(reads, 'read')} (the maximum is ${formatCount(maxControlReads)})`]
    : [];
}

function overrideEdits({ inputs }: Draft): EditOf<'override-qc'>[] {
  return inputs.edits.filter((edit) => edit.type === 'override-qc');
}

function failureOf(draft: Draft, sample: DraftSample): QcFailure[] {
  const { id, name, files } = sample;
  const [own, holdsRun] = [yieldOf(sample), isNegativeControl(sample)];
  const faultsUnder = (limits: Limits): string[] =>
    own ? (holdsRun ? excess : shortfalls)(own, limits) : [];
  const faults = faultsUnder(draft.chosen);
  if (faults.length === 0) return [];
  const isLocked = faultsUnder(draft.inputs.rules.locked ?? {}).length > 0;
  const failure = { id, name, holdsRun, isLocked, reason: `It has ${faults.join(' and ')}.` };
  if (isLocked) return [{ ...failure, override: null }];
  const override = overrideEdits(draft).findLast(
    ({ samples }) =>
      samples?.some((ref) => ref.id === id || files.some((file) => file.fingerprint === ref.fingerprint)) ??
      true,
  );
  return [{ ...failure, override: override?.reason ?? null }];
}

/** The last step of a draft, so that nothing but an override sends what failed. */
export function withLimitsJudged(draft: Draft): Draft {
  const chosen = included(draft.samples);
  if (draft.inputs.isPartial || !hasLimits(draft.chosen)) return withOverridesNoted(draft);
  const failures = chosen.flatMap((sample) => failureOf(draft, sample));
  const reasons = new Map(
    failures.filter((own) => !own.holdsRun && own.override === null).map(({ id, reason }) => [id, reason]),
  );
  const specimens = chosen.filter((sample) => !isControl(sample));
  const isAlone = ({ lab }: DraftSample): boolean => {
    const own = specimens.filter((other) => lab === null || other.lab?.toLowerCase() === lab.toLowerCase());
    const hosts = own.length > 0 ? own : specimens;
    return hosts.length > 0 && hosts.every(({ id }) => reasons.has(id));
  };
  const samples = draft.samples.map((sample) => {
    const reason = reasons.get(sample.id);
    if (reason !== undefined) return { ...sample, exclusion: { code: FAILED_QC, reason } };
    return !sample.exclusion && isControl(sample) && isAlone(sample)
      ? { ...sample, exclusion: ALONE }
      : sample;
  });
  // A specimen that a sheet lists, and that gave no reads at all, has not passed either.
  const absent = draft.missing.filter((row) => row.sheet !== null && !isNegativeControl(row));
  const total = chosen.filter((sample) => !isNegativeControl(sample)).length + absent.length;
  const toRepeat = [...chosen.filter(({ id }) => reasons.has(id)), ...absent].map(({ name }) => name);
  return withOverridesNoted({ ...draft, samples, verdict: { failures, total, toRepeat } });
}

/** A command's reason is kept even where nothing fails now: it may send what failed under an earlier command's limits. */
export function overridesOf(draft: Draft): Override[] {
  const edits = new Map(overrideEdits(draft).map((edit) => [edit.reason, edit]));
  return [...edits].flatMap(([reason, { samples }]) => {
    const failures = draft.verdict?.failures.filter(({ override }) => override === reason) ?? [];
    const isInVain = standingFailures(draft).length > 0;
    return failures.length > 0 || (!samples && !isInVain) ? [{ reason, failures }] : [];
  });
}

function withOverridesNoted(draft: Draft): Draft {
  const notes = overridesOf(draft).map(({ reason, failures }) =>
    [`Limits overridden: “${reason}”.`, ...failures.map((own) => `${own.name}: ${own.reason}`)].join(' '),
  );
  return { ...draft, edits: [...draft.edits, ...notes] };
}

/** The failed limits that no person has overridden. */
export function standingFailures({ verdict }: Draft): QcFailure[] {
  return verdict?.failures.filter(({ override }) => override === null) ?? [];
}

/** "93 of 96 passed; repeat these three: A, B, C." Null when no sample is left out by a limit. */
export function repeatAdviceOf(draft: Draft): string | null {
  const { verdict } = draft;
  if (!verdict || standingFailures(draft).every(({ holdsRun }) => holdsRun)) return null;
  return `${passedInWords(verdict.total, verdict.toRepeat.length)}: ${verdict.toRepeat.join(', ')}.`;
}

/** Why the limits let nothing of this draft go, or null. */
export function qcHoldOf(draft: Draft): string | null {
  const controls = standingFailures(draft).filter(({ holdsRun }) => holdsRun);
  const over = controls.map(
    ({ name, reason }) => `The negative control ${name} is over its limit. ${reason}`,
  );
  const advice = draft.samples.every(({ exclusion }) => exclusion) ? repeatAdviceOf(draft) : null;
  const causes = [...(advice === null ? [] : [advice]), ...over];
  if (causes.length === 0) return null;
  const isFinal =
    controls.length > 0
      ? controls.some(({ isLocked }) => isLocked)
      : standingFailures(draft).every(({ isLocked }) => isLocked);
  return isFinal
    ? `${causes.join(' ')} Nothing of this run is sent. ${NO_OVERRIDE}`
    : `${causes.join(' ')} Nothing of this run is sent unless the limits are overridden, with a reason.`;
}

/** A draft that the limits hold, with a reason for each sample that is not sent. */
export function asHeld(draft: Draft): Draft {
  const controls = standingFailures(draft).filter(({ holdsRun }) => holdsRun);
  const held = {
    code: 'control-failed',
    reason: `The negative control ${controls.map(({ name }) => name).join(', ')} is over its limit, which holds the run.`,
  };
  const samples = draft.samples.map((sample) => {
    const own = controls.find(({ id }) => id === sample.id);
    return {
      ...sample,
      exclusion: own ? { code: FAILED_QC, reason: own.reason } : (sample.exclusion ?? held),
    };
  });
  return controls.length > 0 ? { ...draft, samples } : draft;
}

export function limitProblems(draft: Draft): Problem[] {
  if (draft.inputs.isPartial) return [];
  const sent = included(draft.samples);
  const counted = sent.flatMap((sample) => {
    const own = yieldOf(sample);
    return own
      ? [{ ...own, name: sample.name, role: roleOf(sample), path: sample.files[0]?.path ?? null }]
      : [];
  });
  const hold = qcHoldOf(draft);
  const unmeasured = 'Limits are set, so nothing is sent until every file has been read to its end.';
  return [
    ...(hold === null ? [] : [errorProblem(FAILED_QC, hold)]),
    ...(hasLimits(draft.chosen) && counted.length < sent.length
      ? [errorProblem(NOT_MEASURED, unmeasured)]
      : []),
    ...draft.samples.flatMap(({ name, exclusion, files }) =>
      exclusion?.code === FAILED_QC
        ? [
            warningProblem(
              FAILED_QC,
              `${name} failed the limits, and is left out. ${exclusion.reason}`,
              files[0]?.path,
            ),
          ]
        : [],
    ),
    ...yieldWarnings(counted, draft.chosen),
  ];
}
