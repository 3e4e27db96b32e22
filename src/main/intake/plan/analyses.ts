/** Divides a draft into the analyses it makes: a job has one sample type, one molecule type and one lab. */
import type { AccountDetails } from '../../../shared/account';
import type { Draft } from '../../../shared/draft';
import { isControl, roleOf, type DraftSample } from '../../../shared/draft-sample';
import { firstFew } from '../../../shared/format';
import { labelOf, MOLECULE_TYPE_LABELS, SAMPLE_TYPE_LABELS } from '../../../shared/labels';
import { cutName, NAME_LIMIT, type ChosenOptions, type ResolvedOptions } from '../../../shared/options';
import { errorProblem, type Problem } from '../../../shared/problem';
import { resolveOptions } from '../../../shared/resolve-options';
import { groupBy } from '../../support/collections';
import { lockProblems } from './locks';
import type { NamedSample } from './remote-names';

export type Analysis = { name: string; resolved: ResolvedOptions; samples: NamedSample[] };

type Placed = { named: NamedSample; resolved: ResolvedOptions; problems: Problem[]; isOwn: boolean };

const SPLITTERS = [
  ({ values }: ResolvedOptions): string => labelOf(SAMPLE_TYPE_LABELS, values.sampleType ?? ''),
  ({ values }: ResolvedOptions): string => labelOf(MOLECULE_TYPE_LABELS, values.moleculeType ?? 'DNA'),
  ({ values, lab }: ResolvedOptions): string => lab?.name ?? values.lab ?? '',
];

export function nameOf({ chosen, defaultName }: Pick<Draft, 'chosen' | 'defaultName'>): string {
  const name = chosen.name?.trim() ?? '';
  return (name === '' ? defaultName : name).trim().normalize();
}

/** The draft's options, with a sample's own laid over them. */
export function resolveFor(
  draft: Draft,
  own: ChosenOptions,
  account: AccountDetails | null,
): ReturnType<typeof resolveOptions> {
  const outcome = resolveOptions({ ...draft.chosen, ...own }, draft.detected, account);
  const { platform } = draft.detected;
  if (platform === undefined || platform === outcome.resolved.values.platform) return outcome;
  // The kit was read from a platform that has been overruled.
  return resolveOptions({ ...draft.chosen, ...own }, { platform }, account);
}

export function divide(
  draft: Draft,
  named: readonly NamedSample[],
  account: AccountDetails | null,
): { analyses: Analysis[]; problems: Problem[] } {
  const outcomes = new Map<string, ReturnType<typeof resolveFor>>();
  const place = (entry: NamedSample, own: ChosenOptions): Placed => {
    const key = JSON.stringify(own);
    const outcome = outcomes.get(key) ?? resolveFor(draft, own, account);
    outcomes.set(key, outcome);
    const problems = [...outcome.problems, ...lockProblems(draft, own, account)];
    return { named: entry, ...outcome, problems, isOwn: Object.keys(own).length > 0 };
  };
  const keyFor = (entry: NamedSample): string => keyOf(place(entry, ownOptions(entry.sample)).resolved);
  const isPositive = ({ sample }: NamedSample): boolean => roleOf(sample) === 'positive-control';
  const withSpecimens = new Set(named.filter(({ sample }) => !isControl(sample)).map(keyFor));
  const isShared = (entry: NamedSample): boolean =>
    draft.shareControls ? isControl(entry.sample) : isPositive(entry) && !withSpecimens.has(keyFor(entry));
  const placed = named
    .filter((entry) => !isShared(entry))
    .map((entry) => place(entry, ownOptions(entry.sample)));
  const groups = groupBy(placed, ({ resolved }) => keyOf(resolved));
  const faulty = [...placed];
  const problems: Problem[] = [];
  const hosts = [...groups.values()].flatMap((group) => group.slice(0, 1));

  const add = (entry: Placed): void => {
    groups.set(keyOf(entry.resolved), [...(groups.get(keyOf(entry.resolved)) ?? []), entry]);
  };
  for (const entry of named.filter(isShared)) {
    const control = place(entry, ownOptions(entry.sample));
    const ofItsLab = hosts.filter(({ resolved }) => labKeyOf(resolved) === labKeyOf(control.resolved));
    // A control that names no lab, in a run where every specimen does, joins every analysis.
    const joined = ofItsLab.length === 0 && entry.sample.lab === null ? hosts : ofItsLab;
    for (const host of joined) add({ ...host, named: entry });
    if (joined.length === 0) add(control);
    if (joined.length === 0 && hosts.length > 0 && isPositive(entry)) {
      const message = `The positive control ${entry.sample.name} is for a lab that has no specimen here, so it would be a paid analysis of its own. Clear its lab, or exclude it.`;
      problems.push(errorProblem('control-alone', message, entry.sample.files[0]?.path));
    }
    const counts = ({ code }: Problem): boolean =>
      joined.length === 0 || (code === 'unknown-lab' && entry.sample.lab !== null);
    faulty.push({ ...control, problems: control.problems.filter(counts) });
  }

  const order = new Map(named.map((entry, index) => [entry, index]));
  const found = [...groups.values()].flatMap((group) => {
    const samples = group
      .map((entry) => entry.named)
      .sort((a, b) => (order.get(a) ?? 0) - (order.get(b) ?? 0));
    return group.slice(0, 1).map(({ resolved }) => ({ resolved, samples }));
  });
  const telling = SPLITTERS.filter((label) => new Set(found.map(({ resolved }) => label(resolved))).size > 1);
  const analyses = found.map(({ resolved, samples }) => {
    const labels = telling.map((label) => label(resolved)).filter((label) => label !== '');
    const suffix = labels.length > 0 ? ` - ${cutName(labels.join(', '), NAME_LIMIT / 2)}` : '';
    return {
      name: cutName(nameOf(draft), NAME_LIMIT - suffix.length).trimEnd() + suffix,
      resolved,
      samples,
    };
  });
  return { analyses, problems: [...byFault(faulty), ...problems] };
}

/** A fault in samples' own options is told once, with their names. */
function byFault(placed: readonly Placed[]): Problem[] {
  const ofSamples = placed.flatMap(({ named: { sample }, problems, isOwn }) =>
    isOwn ? problems.map((problem) => ({ problem, sample })) : [],
  );
  const told = [...groupBy(ofSamples, ({ problem }) => problem.message).values()].flatMap((alike) => {
    const names = firstFew(
      alike.map(({ sample }) => sample.name),
      5,
    );
    return alike.slice(0, 1).map(({ problem, sample }) => ({
      ...problem,
      message: `${names}: ${problem.message}`,
      path: sample.files[0]?.path ?? null,
    }));
  });
  return [...placed.flatMap(({ problems, isOwn }) => (isOwn ? [] : problems)), ...told];
}

export function ownOptions({ sampleType, moleculeType, lab }: DraftSample): ChosenOptions {
  return {
    ...(sampleType && { sampleType }),
    ...(moleculeType && { moleculeType }),
    ...(lab !== null && { lab }),
  };
}

/** Where no lab is known, its name stands for it. */
function labKeyOf({ lab, values }: ResolvedOptions): string {
  return lab?.id ?? values.lab?.trim().toLowerCase() ?? '';
}

function keyOf(resolved: ResolvedOptions): string {
  return JSON.stringify([
    resolved.values.sampleType,
    resolved.values.moleculeType ?? 'DNA',
    labKeyOf(resolved),
  ]);
}
