/** Named sets of options, shared by the form, watched folders and the command line. */
import { z } from 'zod';
import {
  DATABASE_LABELS,
  KIT_LABELS,
  labelOf,
  MOLECULE_TYPE_LABELS,
  PIPELINE_VERSION_LABELS,
  PLATFORM_LABELS,
  SAMPLE_TYPE_LABELS,
  type Labels,
} from './labels';
import { chosenOptions, type ChosenOptions } from './options';
import type { PolicyRule } from './settings';

export const PRESET_NAME_LIMIT = 80;

export const presetName = z
  .string('must be text')
  .trim()
  .normalize()
  .min(1, 'must not be empty')
  .max(PRESET_NAME_LIMIT, `must have at most ${PRESET_NAME_LIMIT} characters`)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'must be plain text on one line');

/** Equal for two spellings of one name. */
export const keyOfPreset = (name: string): string =>
  name.normalize().trim().replace(/\s+/g, ' ').toLowerCase();

/** An analysis's name is its own, so no preset has one. */
export const presetOptions = chosenOptions.omit({ name: true });
export const preset = z.object({ name: presetName, options: presetOptions, join: z.boolean() });

export type Preset = z.infer<typeof preset>;
export type PresetOption = keyof Preset['options'];
export type PresetView = Preset & {
  /** The watched folders that use it. */
  folders: string[];
  /** Null for a person's own. */
  policy: PolicyRule | null;
};
export type PresetImport = Record<'added' | 'replaced' | 'unchanged', string[]>;

type Takes = Labels | 'text' | 'switch' | 'limit' | 'mapping';

export const PRESET_OPTIONS = {
  lab: { title: 'Lab', takes: 'text' },
  sampleType: { title: 'Sample type', takes: SAMPLE_TYPE_LABELS },
  platform: { title: 'Platform', takes: PLATFORM_LABELS },
  kit: { title: 'Kit', takes: KIT_LABELS },
  moleculeType: { title: 'Molecule type', takes: MOLECULE_TYPE_LABELS },
  database: { title: 'Database', takes: DATABASE_LABELS },
  pipelineVersion: { title: 'Pipeline version', takes: PIPELINE_VERSION_LABELS },
  includeInLabDb: { title: 'Include in the lab database', takes: 'switch' },
  filterAnimalReads: { title: 'Filter animal reads', takes: 'switch' },
  testMode: { title: 'Test mode', takes: 'switch' },
  storageRegion: { title: 'Storage region', takes: 'text' },
  cloudRegion: { title: 'Analysis region', takes: 'text' },
  minReads: { title: 'Minimum reads', takes: 'limit' },
  minBases: { title: 'Minimum bases', takes: 'limit' },
  minQuality: { title: 'Minimum quality', takes: 'limit' },
  maxControlReads: { title: 'Maximum control reads', takes: 'limit' },
  codedNames: { title: 'Coded names', takes: 'switch' },
  removeHost: { title: 'Host reads to remove', takes: 'text' },
  columns: { title: 'Sheet columns', takes: 'mapping' },
  values: { title: 'Sheet values', takes: 'mapping' },
} as const satisfies Record<PresetOption, { title: string; takes: Takes }>;
export const PRESET_OPTION_KEYS = presetOptions.keyof().options;

type Choices = { options: ChosenOptions; join?: boolean };

/** What was chosen by hand lies over the preset; what was left open comes from it. */
export function overPreset(base: Preset | null | undefined, own: Choices): Required<Choices> {
  return { options: overOptions(base?.options ?? {}, own.options), join: own.join ?? base?.join ?? false };
}

/** In words, what a preset sets in vain because a folder has its own. */
export function keptOverPreset(base: Choices, own: Choices): string[] {
  const keys = PRESET_OPTION_KEYS.filter(
    (key) => base.options[key] !== undefined && own.options[key] !== undefined,
  );
  const titles = keys.map((key) => PRESET_OPTIONS[key].title.toLowerCase());
  return own.join === undefined ? titles : [...titles, 'joining'];
}

/** One more heading or word adds to a mapping, and does not replace it. */
function overOptions(base: ChosenOptions, own: ChosenOptions): ChosenOptions {
  const given = Object.entries<unknown>(own).filter(([, value]) => value !== undefined);
  const options: ChosenOptions = { ...base, ...Object.fromEntries(given) };
  for (const key of ['columns', 'values'] as const)
    if (base[key] && own[key]) options[key] = { ...base[key], ...own[key] };
  return options;
}

const comparable = (value: ChosenOptions[PresetOption]): unknown =>
  value && typeof value === 'object' ? JSON.stringify(Object.entries(value).sort()) : value;

export function sameChoices(one: Choices, other: Choices): boolean {
  return (
    one.join === other.join &&
    PRESET_OPTION_KEYS.every((key) => comparable(one.options[key]) === comparable(other.options[key]))
  );
}

/** An empty preset would change nothing, and would seem to be chosen by every draft that has none. */
export function isEmptyPreset(own: Preset): boolean {
  return sameChoices(own, { options: {}, join: false });
}

/** The options for which null is a choice of none, with the words for it. */
export const NONE_CHOSEN: Partial<Record<PresetOption, string>> = {
  lab: 'No lab',
  removeHost: 'No host reads removed',
};

export function describeChoice(key: PresetOption, value: ChosenOptions[PresetOption]): string {
  const { title, takes } = PRESET_OPTIONS[key];
  if (value === undefined || value === null) return NONE_CHOSEN[key] ?? `${title}: none`;
  if (typeof value === 'boolean') return `${title}: ${value ? 'yes' : 'no'}`;
  if (typeof value === 'number') return `${title}: ${value.toLocaleString('en-GB')}`;
  if (typeof value === 'object')
    return `${title}: ${Object.entries(value)
      .map((pair) => pair.join(' = '))
      .join(', ')}`;
  return `${title}: ${typeof takes === 'string' ? value : labelOf(takes, value)}`;
}

export function describeChoices({ options, join }: Choices): string {
  const parts = PRESET_OPTION_KEYS.flatMap((key) =>
    options[key] === undefined ? [] : describeChoice(key, options[key]),
  );
  return [...parts, ...(join ? ['Files joined'] : [])].join(' · ') || 'No options';
}

export function describeImport({ added, replaced, unchanged }: PresetImport): string {
  const counts = { added, replaced, 'already here': unchanged };
  const parts = Object.entries(counts).flatMap(([what, { length }]) => (length ? `${length} ${what}` : []));
  return `Presets imported: ${parts.join(', ')}.`;
}

/** The preset of a watched folder that holds this run. */
export function presetOfRun<P extends { folders: string[] }>(
  run: string,
  presets: readonly P[],
): P | undefined {
  const withEnd = (path: string): string => path.replace(/[\\/]*$/, '/').replaceAll('\\', '/');
  return presets.find(({ folders }) => folders.some((folder) => withEnd(run).startsWith(withEnd(folder))));
}
