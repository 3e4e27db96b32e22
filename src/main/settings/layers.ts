import {
  flatSettings,
  generalSettings,
  serviceConnection,
  serviceProfile,
  SETTING_SOURCES,
  type SettingKey,
  type SettingSource,
  type SettingsPatch,
  type SettingsView,
} from '../../shared/settings';

/** Checked values from one source. */
export type Layer = Partial<Record<SettingKey, unknown>>;
type Layers = Partial<Record<SettingSource, Layer>>;
type Fault = { key: SettingKey; rule: string };

export const SETTING_KEYS = flatSettings.keyof().options;

/** Keeps the values that are good, tidied, and says what is wrong with each of the others. */
export function checkLayer(given: Record<string, unknown>): { layer: Layer; faults: Fault[] } {
  const layer: Layer = {};
  const faults: Fault[] = [];
  for (const key of SETTING_KEYS) {
    if (given[key] === undefined) continue;
    const result = flatSettings.shape[key].safeParse(given[key]);
    if (result.success) layer[key] = result.data;
    else faults.push({ key, rule: result.error.issues[0]?.message ?? 'is not valid' });
  }
  return { layer, faults };
}

export function flatten({ service, ...general }: SettingsPatch): Record<string, unknown> {
  return { ...general, ...service };
}

/** Hours with a limit of their own would get round a locked limit, so its lock covers them too. */
export function policyLayers({ locked, defaults }: { locked: Layer; defaults: Layer }): Layers {
  const implied = 'limitRate' in locked ? { limitTimetable: defaults.limitTimetable ?? [] } : {};
  return { policy: { ...implied, ...locked }, 'policy-default': defaults };
}

/** Gives each setting the value of the strongest layer that has one. */
export function resolveLayers(
  layers: Layers,
): Omit<SettingsView, 'notices' | 'policyFile' | 'lockedOptions'> {
  const merged: Layer = {};
  const sources: SettingsView['sources'] = {};
  const locked: SettingKey[] = [];
  for (const key of SETTING_KEYS) {
    const source = SETTING_SOURCES.find((name) => layers[name]?.[key] !== undefined);
    if (!source) continue;
    merged[key] = layers[source]?.[key];
    sources[key] = source;
    if (SETTING_SOURCES.indexOf(source) < SETTING_SOURCES.indexOf('saved')) locked.push(key);
  }
  return {
    values: { ...generalSettings.parse(merged), service: serviceProfile.safeParse(merged).data ?? null },
    sources,
    locked,
    connection: serviceConnection.partial().parse(merged),
  };
}
