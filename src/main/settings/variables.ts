import { flatSettings, type SettingKey } from '../../shared/settings';
import { Failure } from '../support/errors';
import { checkLayer, SETTING_KEYS, type Layer } from './layers';

export const VARIABLES: Partial<Record<SettingKey, string>> = {
  baseUrl: 'READLIFT_BASE_URL',
  authUrl: 'READLIFT_AUTH_URL',
  clientId: 'READLIFT_CLIENT_ID',
  redirectUri: 'READLIFT_REDIRECT_URI',
  stallSeconds: 'READLIFT_STALL_SECONDS',
  settleSeconds: 'READLIFT_SETTLE_SECONDS',
  transport: 'READLIFT_TRANSPORT',
  labFolder: 'READLIFT_LAB_FOLDER',
};

/** The settings that the environment gives. An empty variable counts as unset. */
export function readVariables(env: NodeJS.ProcessEnv): Layer {
  const given: Layer = {};
  for (const key of SETTING_KEYS) {
    const name = VARIABLES[key];
    const text = name && env[name]?.trim();
    if (!text) continue;
    const isNumber = /^\d*\.?\d+$/.test(text) && !flatSettings.shape[key].safeParse(text).success;
    given[key] = isNumber ? Number(text) : text;
  }
  const { layer, faults } = checkLayer(given);
  if (faults.length === 0) return layer;
  // Values are not repeated: an address may hold a password.
  const wrong = faults.map(({ key, rule }) => `${VARIABLES[key] ?? key} ${rule}.`).join(' ');
  throw new Failure(
    'bad-variable',
    `${wrong} Correct or unset ${faults.length > 1 ? 'them' : 'it'}.`,
    'input',
  );
}
