/** What a person's edits do. One whose sample is not there does nothing, and counts again when the sample is back. */
import { basename } from 'node:path';
import type { Draft } from '../../../shared/draft';
import { isNegativeControl, roleOf, type DraftFile, type DraftSample } from '../../../shared/draft-sample';
import type { EditOf, SampleFields, SampleRef } from '../../../shared/inputs';
import { labelOf, SAMPLE_TYPE_LABELS } from '../../../shared/labels';
import { chosenOptions } from '../../../shared/options';
import { errorProblem, errorsIn, type Problem } from '../../../shared/problem';
import { foldKey } from './metadata';
import { unitsOf } from './remote-names';

const BY_HAND = { code: 'excluded', reason: 'Excluded by hand.' };

export function refOf({ id, files }: DraftSample): SampleRef {
  return { id, fingerprint: files[0]?.fingerprint ?? '' };
}

function finderIn({ samples }: Draft): (ref: SampleRef) => DraftSample | undefined {
  const byId = new Map(samples.map((sample) => [sample.id, sample]));
  return ({ id, fingerprint }) =>
    byId.get(id) ?? samples.find(({ files }) => files.some((file) => file.fingerprint === fingerprint));
}

export function changeOptions(draft: Draft, edit: EditOf<'options'>): Draft {
  const { set, cleared, join = draft.join, shareControls = draft.shareControls } = edit;
  const kept = Object.entries(draft.chosen).filter(([key]) => !cleared.some((own) => own === key));
  return {
    ...draft,
    chosen: chosenOptions.parse({ ...Object.fromEntries(kept), ...set }),
    join,
    shareControls,
  };
}

export function changeSamples(draft: Draft, changes: EditOf<'samples'>['changes']): Draft {
  const find = finderIn(draft);
  const samples = new Map(draft.samples.map((sample) => [sample.id, sample]));
  const notes: string[] = [];
  for (const change of changes) {
    const before = samples.get(find(change.sample)?.id ?? '');
    if (!before) continue;
    const after = changed(before, change);
    samples.set(before.id, after);
    notes.push(...differences(before, after).map((difference) => `${before.name}: ${difference}`));
  }
  return { ...draft, samples: [...samples.values()], edits: [...draft.edits, ...notes] };
}

/** The samples that a person switched on or off, and whether each is excluded. */
export function choicesOf(draft: Draft): Map<DraftSample, boolean> {
  const find = finderIn(draft);
  const switches = draft.inputs.edits.flatMap((edit) =>
    edit.type === 'samples'
      ? edit.changes
      : edit.type === 'put-back'
        ? edit.samples.map((sample) => ({ sample, excluded: false }))
        : [],
  );
  return new Map(
    switches.flatMap(({ sample: ref, excluded }) => {
      const sample = excluded === undefined ? undefined : find(ref);
      return sample ? [[sample, excluded === true]] : [];
    }),
  );
}

/** A sample that a person switched on is sent, whatever a later sheet or a filter says. */
export function withChoicesOf(draft: Draft): Draft {
  const choices = choicesOf(draft);
  const isOverruled = (sample: DraftSample): boolean =>
    choices.get(sample) === false && sample.exclusion !== null;
  return {
    ...draft,
    samples: draft.samples.map((sample) => (isOverruled(sample) ? { ...sample, exclusion: null } : sample)),
    edits: [
      ...draft.edits,
      ...draft.samples.filter(isOverruled).map(({ name }) => `${name}: excluded changed from “yes” to “no”`),
    ],
  };
}

/** Why these cannot be one sample without hiding what is known of one of them. Null when they can. */
export function mergeRefusal({ chosen }: Draft, samples: readonly DraftSample[]): string | null {
  const known = new Map<string, { sample: DraftSample; value: string }>();
  for (const sample of samples) {
    const { sampleType = null, moleculeType = null, lab = null } = chosen;
    const { name, ...facts } = factsOf({
      ...sample,
      sampleType: sample.sampleType ?? sampleType,
      moleculeType: sample.moleculeType ?? moleculeType,
      lab: sample.lab ?? lab,
    });
    for (const [fact, value] of Object.entries(facts).filter(([, own]) => own !== '')) {
      const first = known.get(foldKey(fact)) ?? { sample, value };
      if (first.value !== value)
        return `${first.sample.name} and ${name ?? ''} cannot be merged, because they differ in ${fact}: “${first.value}” and “${value}”. If they are one specimen, make them alike first.`;
      known.set(foldKey(fact), first);
    }
  }
  return null;
}

export function mergeSamples(draft: Draft, refs: readonly SampleRef[]): Draft {
  const all = [...new Set(refs.map(finderIn(draft)))].filter((sample) => sample !== undefined);
  const [kept, ...others] = all;
  if (!kept || others.length === 0) return draft;
  // They were alike when they were merged, but the sheet or the rules may have changed since.
  const refusal = mergeRefusal(draft, all);
  if (refusal !== null)
    return {
      ...draft,
      problems: [...draft.problems, errorProblem('cannot-merge', refusal, kept.files[0]?.path)],
    };
  const merged = {
    ...kept,
    knownAs: [...new Set(all.flatMap(({ knownAs }) => knownAs))],
    sampleType: all.find(({ sampleType }) => sampleType)?.sampleType ?? null,
    moleculeType: all.find(({ moleculeType }) => moleculeType)?.moleculeType ?? null,
    lab: all.find(({ lab }) => lab !== null)?.lab ?? null,
    metadata: Object.fromEntries(all.flatMap(({ metadata }) => Object.entries(metadata))),
    files: all.flatMap(({ files }) => files),
  };
  return {
    ...draft,
    samples: draft.samples
      .filter((sample) => !others.includes(sample))
      .map((sample) => (sample === kept ? merged : sample)),
    edits: [...draft.edits, `${kept.name}: merged with ${others.map(({ name }) => name).join(', ')}`],
  };
}

export function splitSample(draft: Draft, edit: EditOf<'split'>): Draft {
  const sample = finderIn(draft)(edit.sample);
  const units = sample ? unitsOf(sample) : [];
  const wanted = new Set(edit.units);
  const leaving = units.filter(([file]) => file && wanted.has(file.unit));
  if (!sample || leaving.length === 0) return draft;
  // What a sheet said of one specimen does not follow files that turn out to be another.
  const apart = leaving.map((files) => ({
    ...sample,
    id: `apart ${files[0]?.unit ?? ''}`,
    name: `${sample.name}-${unitLabel(files, units)}`,
    knownAs: [],
    barcode: null,
    metadata: {},
    files,
  }));
  const rest = { ...sample, files: sample.files.filter(({ unit }) => !wanted.has(unit)) };
  const moved = apart.map(
    ({ name, files }) => `${name} (${files.map(({ path }) => basename(path)).join(', ')})`,
  );
  return {
    ...draft,
    samples: draft.samples
      .flatMap((other) => (other === sample ? [rest, ...apart] : [other]))
      .filter(({ files }) => files.length > 0),
    edits: [...draft.edits, `${sample.name}: split off ${moved.join(', ')}`],
  };
}

/** Only the problems that the person saw: one that arises later shows. */
export function dismissProblems(draft: Draft, { path, problems }: EditOf<'dismiss-problems'>): Draft {
  const seen = new Set(problems.map((problem) => JSON.stringify([problem.code, problem.message])));
  const isNew = ({ code, message }: Problem): boolean => !seen.has(JSON.stringify([code, message]));
  const sheets = draft.sheets.flatMap((sheet) => {
    if (sheet.path !== path) return [sheet];
    const left = sheet.problems.filter(isNew);
    const wasNotUsed = !sheet.namesSamples && errorsIn(sheet.problems).length > 0;
    return wasNotUsed && left.length === 0 ? [] : [{ ...sheet, problems: left }];
  });
  return { ...draft, sheets, edits: [...draft.edits, `Dismissed the problems of ${path}`] };
}

function unitLabel(files: DraftFile[], units: readonly DraftFile[][]): string {
  const { lane = null, batch = null } = files[0] ?? {};
  return batch !== null
    ? `batch${String(batch)}`
    : lane !== null
      ? `lane${String(lane)}`
      : String(units.indexOf(files) + 1);
}

function changed(sample: DraftSample, change: SampleFields): DraftSample {
  const replaced = new Set(Object.keys(change.metadata ?? {}).map(foldKey));
  const metadata = [
    ...Object.entries(sample.metadata).filter(([key]) => !replaced.has(foldKey(key))),
    ...Object.entries(change.metadata ?? {}),
  ];
  const {
    name = '',
    excluded = sample.exclusion !== null,
    // One role takes the place of the other.
    negativeControl = change.positiveControl ? false : sample.negativeControl,
    positiveControl = change.negativeControl ? undefined : sample.positiveControl,
  } = change;
  const { sampleType = sample.sampleType, moleculeType = sample.moleculeType, lab = sample.lab } = change;
  return {
    ...sample,
    name: name.trim() === '' ? sample.name : name.trim().normalize(),
    exclusion: excluded ? (sample.exclusion ?? BY_HAND) : null,
    negativeControl,
    positiveControl,
    sampleType,
    moleculeType,
    lab,
    metadata: Object.fromEntries(metadata.filter(([, value]) => value !== '')),
  };
}

function factsOf(sample: DraftSample): Record<string, string> {
  return {
    ...Object.fromEntries(
      Object.entries(sample.metadata).map(([key, value]) => [`metadata “${key}”`, String(value)]),
    ),
    name: sample.name,
    excluded: sample.exclusion ? 'yes' : 'no',
    'negative control': isNegativeControl(sample) ? 'yes' : 'no',
    'positive control': roleOf(sample) === 'positive-control' ? 'yes' : 'no',
    'sample type': labelOf(SAMPLE_TYPE_LABELS, sample.sampleType ?? ''),
    'molecule type': sample.moleculeType ?? '',
    lab: sample.lab ?? '',
  };
}

function differences(before: DraftSample, after: DraftSample): string[] {
  const [was, now] = [factsOf(before), factsOf(after)];
  return Object.keys({ ...was, ...now })
    .filter((key) => was[key] !== now[key])
    .map((key) => `${key} changed from “${was[key] ?? ''}” to “${now[key] ?? ''}”`);
}
