import { z } from 'zod';
import type { ChosenOptions } from './options';
import { limitSpan, rateLimit } from './rate';

export function isLoopback(url: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
}

function parseAddress(text: string): URL | null {
  try {
    return /^https?:\/\/[^\s\\]+$/i.test(text) ? new URL(text) : null;
  } catch {
    return null;
  }
}

/** A proxy's address, whose http:// may be left out. */
export function parseProxyAddress(text: string): URL | null {
  const url = parseAddress(text.includes('://') ? text : `http://${text}`);
  return url?.pathname === '/' && !url.search && !url.hash ? url : null;
}

function proxyAddressFault(text: string): string | null {
  if (text.includes('@')) return 'must not hold a user name or password';
  return parseProxyAddress(text) ? null : 'must be an address such as http://proxy.example.org:8080';
}

function serviceAddressFault(text: string): string | null {
  const url = parseAddress(text);
  if (!url) return 'must be a web address such as https://api.example.org';
  if (url.protocol === 'http:' && !isLoopback(url)) {
    return 'must start with https:// (plain http:// is only for this computer)';
  }
  if (url.username || url.password) return 'must not hold a user name or password';
  return /[?#]/.test(text) ? 'must not hold a ? or a #' : null;
}

function redirectAddressFault(text: string): string | null {
  const url = parseAddress(text);
  if (url?.protocol !== 'http:' || !isLoopback(url) || url.port === '0') {
    return 'must be an http:// address on this computer, such as http://localhost:8411/callback';
  }
  return url.username || url.password || text.includes('#') ? 'must not hold a user name or a #' : null;
}

const text = z.string('must be text').trim().min(1, { error: 'must not be empty', abort: true });

function address(faultIn: (text: string) => string | null) {
  return text.superRefine((value, context) => {
    const message = faultIn(value);
    if (message) context.addIssue({ code: 'custom', message });
  });
}

function amount(unit: string, most: number) {
  const message = `must be a number of ${unit} above 0 and at most ${most}`;
  return z.number(message).positive(message).max(most, message);
}

export const serviceAddress = address(serviceAddressFault).transform((url) =>
  new URL(url).href.replace(/\/+$/, ''),
);
const seconds = amount('seconds', 604_800);

/** The four values that the service gives to its integrators. */
export const serviceConnection = z.object({
  baseUrl: serviceAddress,
  authUrl: serviceAddress,
  clientId: text.regex(/^[ -~]+$/, 'must hold only plain letters, digits and punctuation'),
  /** Kept exactly: the sign-in server compares it letter by letter with the registered one. */
  redirectUri: address(redirectAddressFault),
});

/** A service, with what Readlift assumes where its interface is silent. */
export const serviceProfile = serviceConnection.extend({
  metadataSampleKey: text.default('sample'),
  metadataControlKey: text.default('negative_control'),
  storageRegion: text.nullable().default(null),
  cloudRegion: text.nullable().default(null),
  signInDays: amount('days', 3660).default(30),
});

/** Every other setting. A line here is all that a new one needs. */
export const generalSettings = z.object({
  stallSeconds: seconds.default(60),
  settleSeconds: seconds.default(300),
  proxyUrl: address(proxyAddressFault)
    .transform((typed) => parseProxyAddress(typed)?.origin ?? typed)
    .nullable()
    .default(null),
  proxyUser: text
    .regex(/^[^:\p{Cc}]+$/u, 'must be one line with no colon')
    .nullable()
    .default(null),
  /** The password itself is in the keychain. This tells other processes to read it again. */
  proxyPasswordSavedAt: z.number('must be a number').nullable().default(null),
  caFile: text.nullable().default(null),
  transport: z
    .enum(['automatic', 'node', 'electron'], 'must be automatic, node or electron')
    .default('automatic'),
  limitRate: rateLimit.default(null),
  limitTimetable: z
    .array(limitSpan, 'must be a list of spans')
    .max(50, 'must have at most 50 spans')
    .default([]),
  practice: z.boolean('must be true or false').default(false),
  notifications: z.boolean('must be true or false').default(true),
  startAtLogin: z.boolean('must be true or false').default(false),
  /** Run by the system's shell for each alert, and stopped after `notifySeconds`. */
  notifyCommand: text
    .refine((command) => !command.includes('\0'), 'must be plain text')
    .nullable()
    .default(null),
  notifySeconds: seconds.default(60),
  /** A notice is given when fewer credits than this are left. 0 means never. */
  lowCredits: z.int('must be a whole number').min(0, 'must be 0 or more').default(20),
  receiptsFolder: text.nullable().default(null),
  /** Shared by the lab's workstations. A relative path would be another folder for each process. */
  labFolder: text
    .regex(/^(\/|\\\\|[a-z]:[\\/])\P{Cc}*$/iu, 'must be a full path')
    .nullable()
    .default(null),
  lastOpenFolder: z.string('must be a path').nullable().default(null),
  lastSaveFolder: z.string('must be a path').nullable().default(null),
});

/** All settings side by side, as the layers and the settings file hold them. */
export const flatSettings = serviceProfile.extend(generalSettings.shape);

export type ServiceConnection = z.infer<typeof serviceConnection>;
export type ServiceProfile = z.infer<typeof serviceProfile>;
type GeneralSettings = z.infer<typeof generalSettings>;
export type SettingKey = keyof z.infer<typeof flatSettings>;
export type SettingsValues = GeneralSettings & { service: ServiceProfile | null };

/** What is left out stays as it is. Saving `service: null` forgets the saved service. */
export type SettingsPatch = Partial<GeneralSettings> & { service?: Partial<ServiceProfile> | null };

export const CONNECTION_LABELS: Record<keyof ServiceConnection, string> = {
  baseUrl: 'Service address',
  authUrl: 'Sign-in address',
  clientId: 'Client ID',
  redirectUri: 'Redirect address',
};

/** An address that was tried and did not work. The message names its field. */
export type AddressFault = { key: keyof ServiceConnection; message: string };

/** Strongest first. */
export const SETTING_SOURCES = ['policy', 'flag', 'variable', 'saved', 'policy-default'] as const;
export type SettingSource = (typeof SETTING_SOURCES)[number];

/** How the machine's policy gives a preset or a folder: for good, or until a person changes it. */
export const POLICY_RULES = ['locked', 'default'] as const;
export type PolicyRule = (typeof POLICY_RULES)[number];

/** The code of every failure that a broken policy file causes. */
export const POLICY_BROKEN = 'policy-broken';
/** This Readlift is older than the policy's `minimumVersion`. */
export const TOO_OLD = 'too-old';

export type SettingsView = {
  values: SettingsValues;
  /** Where each value came from. A key that is absent has its built-in default. */
  sources: Partial<Record<SettingKey, SettingSource>>;
  /** Saving these would change nothing, because a policy, flag or variable sets them. */
  locked: SettingKey[];
  /** What the policy fixes for every analysis. */
  lockedOptions: ChosenOptions;
  /** The machine's policy, if it has one. */
  policyFile: string | null;
  /** As much of the service as is known, also while `values.service` is null. */
  connection: Partial<ServiceConnection>;
  /** What went wrong with the settings file, and what was done about it. */
  notices: string[];
};
