import { SetupError } from './run.js';

const VARIABLES = {
  endpoint: 'AZURE_SIGNING_ENDPOINT',
  codeSigningAccountName: 'AZURE_SIGNING_ACCOUNT',
  certificateProfileName: 'AZURE_SIGNING_PROFILE',
  publisherName: 'AZURE_SIGNING_PUBLISHER',
};

/** The key of a new Windows certificate cannot be kept in a file, so signing is done by a cloud service. */
export function windowsSigning(env) {
  const names = Object.values(VARIABLES);
  const missing = names.filter((name) => !env[name]);
  if (missing.length === names.length) return {};
  if (missing.length > 0) throw new SetupError(`To sign for Windows, also set ${missing.join(', ')}.`);
  const options = Object.entries(VARIABLES).map(([key, name]) => [key, env[name]]);
  return { win: { azureSignOptions: Object.fromEntries(options) } };
}
