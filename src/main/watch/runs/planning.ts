/** A run's drafts and plans. The watcher, Review and Analyse now all make them here. */
import type { Draft } from '../../../shared/draft';
import { isControl, type DraftSample } from '../../../shared/draft-sample';
import type { Found, Rules } from '../../../shared/inputs';
import { errorsIn } from '../../../shared/problem';
import type { Sheet } from '../../../shared/sheet';
import { withSheets } from '../../intake/drafts/read-inputs';
import { draftOf, remade } from '../../intake/plan/draft';
import { qcHoldOf } from '../../intake/plan/limits';
import { allowsIncomplete, incompleteness } from '../../intake/plan/incomplete';
import { mixedReadsProblems } from '../../intake/plan/mixed-reads';
import { SHEET_MISMATCH } from '../../intake/plan/missing';
import { planDraft, type Plan, type PlanContext } from '../../intake/plan/plan';
import { FILES_CONTRADICT } from '../../intake/sheets/file-columns';
import type { CheckFacts, PlanFacts } from './observation';
import { chosenSamples, partKey } from './parts';
import type { InForce } from './rules';

export function rulesOf({ folder: { path, config }, locked }: Pick<InForce, 'folder' | 'locked'>): Rules {
  const { options, join = false, filters, resultsDir } = config;
  return { options, locked, join, folder: { path, filters, resultsDir } };
}

/** Drafts of a run that may still grow, so the quality limits are not applied. `asFinal` applies them. */
export function draftsOf(
  found: readonly Found[],
  sheet: Sheet | null,
  rules: Pick<InForce, 'folder' | 'edits' | 'locked'>,
): Draft[] {
  return withSheets(found, sheet ? [sheet] : [], rules.folder.config.options).map((inputs) =>
    draftOf({
      ...inputs,
      isPartial: true,
      rules: rulesOf(rules),
      edits: rules.edits[partKey(inputs.found)] ?? [],
    }),
  );
}

/** The draft of a finished run, with the quality limits applied. */
export function asFinal({ inputs }: Draft): Draft {
  return draftOf({ ...inputs, isPartial: false });
}

/** For a run that a person wants sent as it is. */
export function asItIs(draft: Draft): Draft {
  const { inputs } = draft;
  if (!draft.hashList || allowsIncomplete(inputs.edits)) return draft;
  return draftOf({ ...inputs, edits: [...inputs.edits, { type: 'allow-incomplete' }] });
}

/** Takes out the samples that other analyses have. A control goes with any samples, but never alone. */
export function withoutTaken(drafts: readonly Draft[], isTaken: (sample: DraftSample) => boolean): Draft[] {
  const taken = new Set(drafts.flatMap(({ samples }) => samples.filter(isTaken)));
  if (taken.size === 0) return [...drafts];
  const isAlone = chosenSamples(drafts).every((sample) => taken.has(sample) || isControl(sample));
  const goes = (sample: DraftSample): boolean => (isControl(sample) ? isAlone : taken.has(sample));
  return drafts.map((draft) => {
    const elsewhere = draft.samples.filter(goes).map(({ id }) => id);
    return elsewhere.length > 0 ? remade(draft, { elsewhere }) : draft;
  });
}

export function findingsOf(
  drafts: readonly Draft[],
): Pick<CheckFacts, 'incomplete' | 'mixed' | 'error' | 'mismatch' | 'exclusion'> {
  const problems = drafts.flatMap((draft) => [
    ...draft.problems,
    ...draft.sheets.flatMap((sheet) => sheet.problems),
  ]);
  const mismatches = problems
    .filter(({ code }) => code === SHEET_MISMATCH || code === FILES_CONTRADICT)
    .map(({ message }) => message);
  const awaited = drafts.filter(({ inputs }) => !allowsIncomplete(inputs.edits));
  const mixed = drafts.flatMap(mixedReadsProblems).slice(0, 3);
  return {
    incomplete: awaited.map(incompleteness).find(Boolean) ?? null,
    mixed: mixed.map(({ message }) => message).join(' ') || null,
    error: errorsIn(problems)[0] ?? null,
    mismatch: mismatches.length > 0 ? mismatches.join(' ') : null,
    exclusion: drafts.flatMap(({ samples }) => samples)[0]?.exclusion?.reason ?? null,
  };
}

/** `plans` is by slot. */
type RunPlan = { plans: Map<string, Plan> } & Pick<PlanFacts, 'errors' | 'recipe' | 'analyses'>;

export function planRun(drafts: readonly Draft[], context: PlanContext): RunPlan {
  const planned = drafts
    .filter((draft) => chosenSamples([draft]).length > 0 || qcHoldOf(draft) !== null)
    .map((draft) => ({ draft, ...planDraft(draft, context) }));
  const plans = new Map(
    planned.flatMap(({ draft, plans: own }) => own.map((plan) => [slotOf(draft, plan), plan])),
  );
  return {
    plans,
    errors: errorsIn(planned.flatMap(({ problems }) => problems)),
    recipe: planned[0]?.preparation.recipe ?? null,
    analyses: [...plans].map(([slot, { name, samples }]) => ({
      slot,
      name,
      hasControl: samples.some(({ negativeControl }) => negativeControl),
    })),
  };
}

function slotOf({ run, detected }: Draft, { request: { lab_id: lab, run_options: options } }: Plan): string {
  return JSON.stringify([run?.id ?? detected.platform, options.sample_type, options.molecule_type, lab]);
}
