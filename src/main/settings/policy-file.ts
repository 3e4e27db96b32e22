/** Where the machine's policy is, and reading it from there. */
import { lstat, readFile, stat } from 'node:fs/promises';
import { resolve, win32 } from 'node:path';
import { fileCause, systemCode } from '../support/errors';
import { outlastLock } from '../support/locked-files';
import { decode } from '../support/decode';
import { NO_POLICY, type Policy } from './policy';

/** The first `machine` file that exists is the policy. `named` counts only when there is none. */
export type PolicyPlaces = { machine: string[]; named?: string };

/** `cause` follows "because", and is null unless the file is broken. */
export type PolicyReading = { file: string | null; cause: string | null; policy: Policy };

const MAX_BYTES = 1_000_000;

export function policyPlaces(env: NodeJS.ProcessEnv, platform = process.platform): PolicyPlaces {
  const named = env.READLIFT_POLICY_FILE?.trim();
  return { machine: machineFiles(env, platform), named: named ? resolve(named) : undefined };
}

function machineFiles(env: NodeJS.ProcessEnv, platform: NodeJS.Platform): string[] {
  if (platform === 'darwin') return ['/Library/Application Support/Readlift/policy.json'];
  if (platform !== 'win32') return ['/etc/readlift/policy.json'];
  // Any user can point %ProgramData% elsewhere, so its usual place comes first.
  const folders = new Set(['C:\\ProgramData', env.ProgramData || 'C:\\ProgramData']);
  return [...folders].map((folder) => win32.join(folder, 'Readlift', 'policy.json'));
}

export async function readPolicy({ machine, named }: PolicyPlaces): Promise<PolicyReading> {
  for (const file of machine) {
    // Only a sure absence counts: a folder that cannot be searched may hold a policy.
    const isAbsent = await lstat(file).then(
      () => false,
      (error: unknown) => systemCode(error) === 'ENOENT',
    );
    if (!isAbsent) return readPolicyFile(file);
  }
  return named === undefined ? { file: null, cause: null, policy: NO_POLICY } : readPolicyFile(named);
}

export async function readPolicyFile(file: string): Promise<PolicyReading> {
  try {
    const facts = await outlastLock(() => stat(file));
    if (!facts.isFile()) throw new Error('it is not a plain file');
    if (facts.size > MAX_BYTES) throw new Error('it is over 1 MB');
    const text = await decode(await outlastLock(() => readFile(file)));
    // Most machines have no policy, and need not wait for its parser to load.
    const { parsePolicy } = await import('./policy-text');
    return { file, cause: null, policy: parsePolicy(text) };
  } catch (error) {
    const cause = systemCode(error) === 'ENOENT' ? 'there is no such file' : fileCause(error);
    return { file, cause, policy: NO_POLICY };
  }
}
