export type CheckStatus = 'passed' | 'warning' | 'failed' | 'skipped';

export const CHECK_STATUS_LABELS: Record<CheckStatus, string> = {
  passed: 'Passed',
  warning: 'Warning',
  failed: 'Failed',
  skipped: 'Skipped',
};

export const CHECK_TITLES = {
  policy: 'Policy',
  service: 'Service',
  lookup: 'Name lookup',
  proxy: 'Proxy',
  connection: 'Connection',
  certificate: 'Certificate',
  clock: 'Clock',
  'sign-in': 'Sign-in',
  api: 'API',
  storage: 'Storage',
  keychain: 'Keychain',
  disk: 'Disk',
  ledger: 'Ledger',
  'watched-folder': 'Watched folder',
  'sheets-folder': 'Sheets folder',
  'results-folder': 'Results folder',
  'lab-folder': 'Lab folder',
  'host-index': 'Host index',
} as const;
export type CheckId = keyof typeof CHECK_TITLES;

export type Check = {
  id: CheckId;
  status: CheckStatus;
  /** Why it did not pass. */
  code: string | null;
  /** With `advice`, Readlift's own words: they name hosts, but never a person or a path. */
  summary: string;
  advice: string | null;
  /** The path or account that was tested. It stays out of a support bundle. */
  subject: string | null;
  /** What the error said, which could name anything. */
  detail: string | null;
};

export type DoctorReport = {
  time: string;
  /** `sign-in` means that nothing else failed. */
  outcome: 'passed' | 'sign-in' | 'failed';
  /** Each `host:port` that a firewall must allow, as far as they are known. */
  hosts: string[];
  checks: Check[];
};

export function verdictOf({ outcome, checks }: DoctorReport): string {
  if (outcome === 'sign-in') return 'Only the sign-in is missing.';
  if (outcome === 'failed') return 'Something needs putting right. Start with the first check that failed.';
  return checks.some(({ status }) => status === 'warning')
    ? 'Nothing failed, but read the warnings.'
    : 'Everything works.';
}
