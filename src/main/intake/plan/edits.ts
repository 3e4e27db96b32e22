/** A person's changes to a draft. Each is pure, and notes itself in `edits` for the receipt. */
import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { isNegativeControl, type Draft, type DraftFile, type DraftSample } from '../../../shared/draft';
import type { SampleChange } from '../../../shared/draft-view';
import { labelOf, SAMPLE_TYPE_LABELS } from '../../../shared/labels';
import { errorsIn } from '../../../shared/problem';
import { Failure } from '../../support/errors';
import { foldKey } from './metadata';
import { unitsOf } from './remote-names';
import { applySheet } from '../sheets/apply-sheet';
import type { Sheet } from '../sheets/sheet';

const BY_HAND = { code: 'excluded', reason: 'Excluded by hand.' };

export function changeSamples(draft: Draft, changes: readonly SampleChange[]): Draft {
  const samples = new Map(draft.samples.map((sample) => [sample.id, sample]));
  const notes: string[] = [];
  for (const change of changes) {
    const before = samples.get(change.id) ?? gone();
    const after = changed(before, change);
    samples.set(change.id, after);
    notes.push(...differences(before, after).map((difference) => `${before.name}: ${difference}`));
  }
  return { ...draft, samples: [...samples.values()], edits: [...draft.edits, ...notes] };
}

export function mergeSamples(draft: Draft, ids: readonly string[]): Draft {
  const [kept = gone(), ...others] = [...new Set(ids)].map((id) => sampleIn(draft, id));
  const clash = others.find(
    (other) =>
      isNegativeControl(other) !== isNegativeControl(kept) ||
      Boolean(other.exclusion) !== Boolean(kept.exclusion),
  );
  if (clash) {
    const cause =
      isNegativeControl(clash) === isNegativeControl(kept)
        ? 'only one of them is excluded'
        : 'only one of them is a negative control';
    throw new Failure(
      'cannot-merge',
      `${kept.name} and ${clash.name} cannot be merged, because ${cause}. Make them alike first.`,
      'input',
    );
  }
  const all = [kept, ...others];
  const merged = {
    ...kept,
    knownAs: [...new Set(all.flatMap(({ knownAs }) => knownAs))],
    metadata: Object.fromEntries(all.toReversed().flatMap(({ metadata }) => Object.entries(metadata))),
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

export function splitSample(draft: Draft, id: string, paths?: readonly string[]): Draft {
  const sample = sampleIn(draft, id);
  const units = unitsOf(sample);
  const leaving = paths
    ? units.filter((files) => files.some(({ path }) => paths.includes(path)))
    : units.slice(1);
  if (leaving.length === 0 || leaving.length === units.length) {
    throw new Failure(
      'cannot-split',
      `Splitting ${sample.name} needs a lane or batch to move and one to stay; mates stay together.`,
      'input',
    );
  }
  // What a sheet said of one specimen does not follow files that turn out to be another.
  const apart = leaving.map((files) => ({
    ...sample,
    id: randomUUID(),
    name: `${sample.name}-${unitLabel(files, units)}`,
    knownAs: [],
    barcode: null,
    metadata: {},
    files,
  }));
  const rest = { ...sample, files: units.filter((files) => !leaving.includes(files)).flat() };
  const moved = apart.map(
    ({ name, files }) => `${name} (${files.map(({ path }) => basename(path)).join(', ')})`,
  );
  return {
    ...draft,
    samples: draft.samples.flatMap((other) => (other === sample ? [rest, ...apart] : [other])),
    edits: [...draft.edits, `${sample.name}: split off ${moved.join(', ')}`],
  };
}

/** A sheet with an error changes nothing, so dismissing it cannot leave half of it behind. */
export function importSheet(draft: Draft, sheet: Sheet): Draft {
  const applied = applySheet(draft, sheet);
  const errors = errorsIn(applied.sheets.find(({ path }) => path === sheet.path)?.problems ?? []);
  if (errors.length === 0) return { ...applied, edits: [...draft.edits, `Imported ${sheet.path}`] };
  const others = draft.sheets.filter(({ path }) => path !== sheet.path);
  return { ...draft, sheets: [...others, { path: sheet.path, namesSamples: false, problems: errors }] };
}

/** Takes in what a new reading of the draft's paths found, keeping every edit. */
export function absorb(draft: Draft, fresh: Draft): Draft {
  const freshFiles = new Map(fresh.samples.flatMap(({ files }) => files.map((file) => [file.path, file])));
  const known = new Set(draft.samples.flatMap(({ files }) => files.map(({ path }) => path)));
  const samples = draft.samples.map((sample) => ({
    ...sample,
    files: sample.files.flatMap(({ path }) => freshFiles.get(path) ?? []),
  }));
  const homes = new Map(samples.flatMap((sample) => sample.files.map(({ path }) => [path, sample])));
  for (const found of fresh.samples) {
    const added = found.files.filter(({ path }) => !known.has(path));
    if (added.length === 0) continue;
    const homeOf = (files: readonly DraftFile[]): DraftSample | undefined =>
      files.flatMap(({ path }) => homes.get(path) ?? [])[0];
    const home = homeOf(found.files);
    if (!home)
      samples.push({ ...found, id: samples.some(({ id }) => id === found.id) ? randomUUID() : found.id });
    // A late mate follows its partner, wherever that has been moved.
    else
      for (const file of added)
        (homeOf(found.files.filter(({ unit }) => unit === file.unit)) ?? home).files.push(file);
  }
  const { id, follows, chosen, join, shareControls, edits } = draft;
  const sheets = [
    ...fresh.sheets.filter(({ path }) => !draft.sheets.some((sheet) => sheet.path === path)),
    ...draft.sheets,
  ];
  return {
    ...fresh,
    id,
    follows,
    chosen,
    join,
    shareControls,
    edits,
    sheets,
    samples: samples.filter(({ files }) => files.length > 0),
  };
}

function sampleIn({ samples }: Draft, id: string): DraftSample {
  return samples.find((sample) => sample.id === id) ?? gone();
}

function gone(): never {
  throw new Failure(
    'unknown-sample',
    'That sample is no longer in the draft. Look at the table again.',
    'input',
  );
}

function unitLabel(files: DraftFile[], units: readonly DraftFile[][]): string {
  const { lane = null, batch = null } = files[0] ?? {};
  return batch !== null
    ? `batch${String(batch)}`
    : lane !== null
      ? `lane${String(lane)}`
      : String(units.indexOf(files) + 1);
}

function changed(sample: DraftSample, change: SampleChange): DraftSample {
  const replaced = new Set(Object.keys(change.metadata ?? {}).map(foldKey));
  const metadata = [
    ...Object.entries(sample.metadata).filter(([key]) => !replaced.has(foldKey(key))),
    ...Object.entries(change.metadata ?? {}),
  ];
  const {
    name = '',
    excluded = sample.exclusion !== null,
    negativeControl = sample.negativeControl,
  } = change;
  const { sampleType = sample.sampleType, moleculeType = sample.moleculeType, lab = sample.lab } = change;
  return {
    ...sample,
    name: name.trim() === '' ? sample.name : name.trim().normalize(),
    exclusion: excluded ? (sample.exclusion ?? BY_HAND) : null,
    negativeControl,
    sampleType,
    moleculeType,
    lab,
    metadata: Object.fromEntries(metadata.filter(([, value]) => value !== '')),
  };
}

function differences(before: DraftSample, after: DraftSample): string[] {
  const facts = (sample: DraftSample): Record<string, string> => ({
    ...Object.fromEntries(
      Object.entries(sample.metadata).map(([key, value]) => [`metadata “${key}”`, String(value)]),
    ),
    name: sample.name,
    excluded: sample.exclusion ? 'yes' : 'no',
    'negative control': isNegativeControl(sample) ? 'yes' : 'no',
    'sample type': labelOf(SAMPLE_TYPE_LABELS, sample.sampleType ?? ''),
    'molecule type': sample.moleculeType ?? '',
    lab: sample.lab ?? '',
  });
  const [was, now] = [facts(before), facts(after)];
  return Object.keys({ ...was, ...now })
    .filter((key) => was[key] !== now[key])
    .map((key) => `${key} changed from “${was[key] ?? ''}” to “${now[key] ?? ''}”`);
}
