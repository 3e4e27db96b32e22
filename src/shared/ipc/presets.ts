/** The part of the window's contract for presets. */
import { z } from 'zod';
import { preset, type Preset, type PresetImport, type PresetView } from '../presets';

const name = z.string().max(2000);

export const PRESET_CHANNELS = {
  'presets:list': z.undefined(),
  'presets:save': z.strictObject({ preset: preset.extend({ name }), replace: z.boolean() }),
  'presets:remove': z.strictObject({ name }),
  'presets:export': z.undefined(),
  'presets:import': z.strictObject({ replace: z.boolean() }),
} as const;

export type PresetReplies = {
  'presets:list': PresetView[];
  /** Fails with code `preset-exists` when a different preset has the name, unless `replace`. */
  'presets:save': Preset;
  'presets:remove': Preset;
  /** Asks where to save them, and answers with the path. Null when cancelled. */
  'presets:export': string | null;
  /** Asks for a file, or with `replace` takes the one just refused as `preset-exists`. Null when cancelled. */
  'presets:import': PresetImport | null;
};
