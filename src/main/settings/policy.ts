/** What a policy may say. It is strict: a key that was passed over could leave a setting unlocked. */
import { isAbsolute } from 'node:path';
import { z } from 'zod';
import { lockedOptions, type LockedOptions } from '../../shared/locked-options';
import { chosenOptions } from '../../shared/options';
import { isEmptyPreset, keyOfPreset, preset, presetOptions, type Preset } from '../../shared/presets';
import { limitSpan } from '../../shared/rate';
import {
  flatSettings,
  POLICY_RULES,
  serviceAddress,
  type PolicyRule,
  type SettingKey,
} from '../../shared/settings';
import { folderConfig, templateFault, type FolderConfig } from '../../shared/watch';
import { absolutePath, isSamePath, nameKey, overlap } from '../support/paths';
import type { Layer } from './layers';
import { minimumVersion } from './release';

type PolicyPreset = Preset & { policy: PolicyRule };
export type PolicyFolder = {
  policy: PolicyRule;
  account: string;
  path: string;
  includeExisting: boolean;
  config: FolderConfig;
};
export type Policy = {
  locked: Layer;
  defaults: Layer;
  presets: PolicyPreset[];
  folders: PolicyFolder[];
  /** Those that no analysis may differ from. */
  options?: LockedOptions;
  minimumVersion?: string;
  /** The folder of the update feed. Without it, Readlift never asks for an update. */
  updateUrl?: string;
};

export const NO_POLICY: Policy = { locked: {}, defaults: {}, presets: [], folders: [] };

const LOCKABLE = [
  ...['baseUrl', 'authUrl', 'clientId', 'redirectUri', 'metadataSampleKey', 'metadataControlKey'],
  ...['signInDays', 'proxyUrl', 'proxyUser', 'transport', 'limitRate', 'stallSeconds', 'settleSeconds'],
  ...['notifyCommand', 'notifySeconds', 'lowCredits'],
] as const;
/** Each analysis can choose its own region, so these are locked as options. */
const DEFAULT_ONLY = ['storageRegion', 'cloudRegion'] as const;
const SECTIONS = { locked: 'locked', default: 'defaults' } as const;

/** JSON reads "D:\new\runs" as text with two line breaks. */
const plainText = z.string().regex(/^\P{Cc}*$/u, 'must have each backslash written twice');
const fullPath = plainText.refine(isAbsolute, 'must be a full path').transform((path) => absolutePath(path));

const folder = z
  .strictObject({
    account: plainText.trim().min(1, 'must not be empty'),
    path: fullPath,
    includeExisting: z.boolean().default(false),
    ...folderConfig.shape,
    options: chosenOptions.strict().default({}),
    filters: folderConfig.shape.filters.unwrap().strict().prefault({}),
    sheetsDir: fullPath.nullable().default(null),
    resultsDir: fullPath.nullable().default(null),
  })
  .transform(({ account, path, includeExisting, ...config }) => ({ account, path, includeExisting, config }));

function sectionOf(keys: readonly SettingKey[]) {
  const settings = keys.map((key) => {
    const schema = flatSettings.shape[key];
    return [key, (schema instanceof z.ZodDefault ? schema.unwrap() : schema).optional()] as const;
  });
  return z.strictObject({
    ...Object.fromEntries(settings),
    caFile: fullPath.nullable().optional(),
    receiptsFolder: fullPath.nullable().optional(),
    labFolder: fullPath.nullable().optional(),
    limitTimetable: z.array(limitSpan.strict()).pipe(flatSettings.shape.limitTimetable.unwrap()).optional(),
    presets: z
      .array(preset.extend({ options: presetOptions.strict(), join: z.boolean().default(false) }).strict())
      .default([]),
    folders: z.array(folder).default([]),
  });
}

/** Empty text would lock a control and fix nothing. */
const filled = z.string().trim().min(1).max(100);
const locks = lockedOptions
  .extend({
    lab: filled.nullable().optional(),
    storageRegion: filled.optional(),
    cloudRegion: filled.optional(),
  })
  .strict();

const sections = z.strictObject({
  minimumVersion: minimumVersion.optional(),
  updateUrl: serviceAddress.optional(),
  locked: sectionOf(LOCKABLE).extend({ options: locks.optional() }).prefault({}),
  defaults: sectionOf([...LOCKABLE, ...DEFAULT_ONLY]).prefault({}),
});

export const policySchema = sections.transform((all, context): Policy => {
  const { options: fixed, ...locked } = all.locked;
  const given = { ...all, locked };
  const policy: Policy = {
    locked: {},
    defaults: {},
    presets: [],
    folders: [],
    ...(fixed && { options: fixed }),
    ...(all.minimumVersion && { minimumVersion: all.minimumVersion }),
    ...(all.updateUrl && { updateUrl: all.updateUrl }),
  };
  const refuse = (path: (string | number)[], message: string): void => {
    context.addIssue({ code: 'custom', path, message });
  };
  const presetCalled = (name: string) =>
    policy.presets.find((own) => keyOfPreset(own.name) === keyOfPreset(name));

  // Locked ones come first, so a locked folder can find no preset that a user may change.
  for (const rule of POLICY_RULES) {
    const section = SECTIONS[rule];
    const { presets, folders, ...settings } = given[section];
    policy[section] = settings;
    for (const [index, own] of presets.entries()) {
      if (presetCalled(own.name)) refuse([section, 'presets', index, 'name'], 'is that of another preset');
      if (isEmptyPreset(own)) refuse([section, 'presets', index, 'options'], 'must not be empty');
      policy.presets.push({ ...own, policy: rule });
    }
    for (const [index, own] of folders.entries()) {
      const at = [section, 'folders', index];
      const { preset: name, options } = own.config;
      const named = name === null ? null : presetCalled(name);
      if (named === undefined)
        refuse([...at, 'preset'], `must name a ${rule === 'locked' ? 'locked ' : ''}preset of this file`);
      const wrongName = templateFault(options.name ?? '');
      if (wrongName) refuse([...at, 'options', 'name'], wrongName);
      if (policy.folders.some((other) => clash(own, other)))
        refuse([...at, 'path'], 'is given twice, or overlaps a folder of another account');
      policy.folders.push({ ...own, policy: rule, config: { ...own.config, preset: named?.name ?? null } });
    }
  }
  return policy;
});

/** To pass over one of these would send requests somewhere else, or by another way. */
const ROUTE = ['baseUrl', 'authUrl', 'clientId', 'proxyUrl', 'caFile'];
const anyKeys = z.record(z.string(), z.unknown()).catch({});

/** Of a policy written for a later release, the settings that this one understands: enough to settle a post and to update. */
export function understoodOf(given: unknown): unknown {
  const all = anyKeys.parse(given);
  const fits = (part: object): boolean => sections.safeParse(part).success;
  const settingsOf = (section: string) =>
    Object.entries(anyKeys.parse(all[section])).filter(
      ([key, value]) =>
        ROUTE.includes(key) ||
        (!['presets', 'folders'].includes(key) && fits({ [section]: { [key]: value } })),
    );
  return {
    minimumVersion: all.minimumVersion,
    ...(fits({ updateUrl: all.updateUrl }) && { updateUrl: all.updateUrl }),
    locked: Object.fromEntries(settingsOf('locked')),
    defaults: Object.fromEntries(settingsOf('defaults')),
  };
}

/** One data folder can share out the runs of folders that overlap. Two accounts cannot. */
function clash(one: Omit<PolicyFolder, 'policy'>, other: PolicyFolder): boolean {
  return one.account === other.account ? isSamePath(one.path, other.path) : overlap(one.path, other.path);
}

export function foldersOf({ folders }: Policy, user: string): PolicyFolder[] {
  return folders.filter(({ account }) => isAccount(account, user));
}

/** On Windows an account may be written as DOMAIN\name. Only Linux minds its case. */
export function isAccount(
  written: string,
  user: string,
  { platform, env }: { platform: NodeJS.Platform; env: NodeJS.ProcessEnv } = process,
): boolean {
  if (platform !== 'win32' && platform !== 'darwin') return written === user;
  const names = platform === 'win32' ? [user, `${env.USERDOMAIN ?? ''}\\${user}`] : [user];
  return names.some((name) => nameKey(name) === nameKey(written));
}
