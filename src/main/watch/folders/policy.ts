/** What the machine's policy says of a folder, for the OS account that this process runs as. */
import { isDeepStrictEqual } from 'node:util';
import { osUser } from '../../ledger/chain';
import { foldersOf, type PolicyFolder } from '../../settings/policy';
import type { Settings } from '../../settings/settings';
import { Failure } from '../../support/errors';
import { isSamePath, overlap } from '../../support/paths';
import type { Folder } from './store';

export function ownEntries({ policy }: Settings): PolicyFolder[] {
  return foldersOf(policy.current, osUser());
}

export function entryFor(settings: Settings, path: string): PolicyFolder | undefined {
  return ownEntries(settings).find((entry) => isSamePath(entry.path, path));
}

export function isFromPolicy({ policy }: Folder): boolean {
  return policy === 'locked' || policy === 'default';
}

export function matches(folder: Folder, entry: PolicyFolder | undefined): boolean {
  const said = ({ policy, config, includeExisting }: Folder | PolicyFolder) => [
    policy,
    config,
    includeExisting,
  ];
  return entry !== undefined && isDeepStrictEqual(said(folder), said(entry));
}

/** A person's own folder at, in or around a locked one would send its runs with other options, or twice. */
export function lockOn({ policy }: Settings, path: string): Failure | null {
  const entry = policy.current.folders.find((own) => own.policy === 'locked' && overlap(own.path, path));
  if (!entry) return null;
  const subject = isSamePath(entry.path, path) ? path : `${path} overlaps ${entry.path}, which`;
  return new Failure(
    'folder-locked',
    `${subject} is locked by your administrator, and is watched by the account ${entry.account}. Ask IT to change the policy.`,
    'input',
  );
}

/** Why the policy keeps a folder from being watched now, if it does. */
export function barOn(settings: Settings, folder: Folder): string | null {
  const broken = settings.policy.failure();
  if (broken) return broken.message;
  if (!isFromPolicy(folder)) return lockOn(settings, folder.path)?.message ?? null;
  return matches(folder, entryFor(settings, folder.path)) ? null : 'Its policy has just changed.';
}
