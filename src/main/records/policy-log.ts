/** Puts each change of the machine's policy in the audit log, once, whichever process sees it first. */
import { createHash } from 'node:crypto';
import { z } from 'zod';
import { preset } from '../../shared/presets';
import { POLICY_RULES, TOO_OLD } from '../../shared/settings';
import { json } from '../ledger/columns';
import type { Ledger } from '../ledger/ledger';
import { toldOf } from '../settings/changes';
import type { MachinePolicy } from '../settings/machine-policy';
import type { Policy } from '../settings/policy';

const logged = z.object({
  digest: z.string().nullable(),
  presets: z.array(preset).default([]),
  folders: z
    .array(z.object({ policy: z.enum(POLICY_RULES), account: z.string(), path: z.string() }))
    .default([]),
});
const entry = z.object({ type: z.string(), data: json(logged) });
type Logged = z.infer<typeof logged>;

/** Whether there was a policy file when this data folder last looked. */
export function hadPolicy(ledger: Ledger): boolean {
  return Boolean(lastEntry(ledger, true)?.digest);
}

/** `onChange` is given the policy before, if any, in the transaction that records a good new one. */
export function logPolicy(ledger: Ledger, machine: MachinePolicy, onChange: (before: Logged) => void): void {
  const { file, current } = machine;
  const fault = machine.failure()?.message;
  const digest = digestOf(machine);
  const isNews = (): boolean => digest !== (lastEntry(ledger, true)?.digest ?? null);
  if (!isNews()) return;
  ledger.durably(() => {
    if (!isNews()) return;
    if (fault) {
      ledger.record({
        type: machine.breakage() ? 'policy-broken' : 'too-old',
        data: { file, digest, message: fault },
      });
      return;
    }
    const before = lastEntry(ledger, false);
    const told = { ...current, locked: toldOf(current.locked), defaults: toldOf(current.defaults) };
    const message = file === null ? 'There is no longer a policy file.' : `${file} ${summaryOf(current)}.`;
    ledger.record({ type: 'policy-changed', data: { file, digest, message, ...told } });
    if (before) onChange(before);
  });
}

/** For each start of the app or a watcher, since an entry from before a process started is no alert of its own. */
export function logIfTooOld(ledger: Ledger, machine: MachinePolicy): void {
  const failure = machine.failure();
  if (failure?.code !== TOO_OLD) return;
  ledger.record({
    type: 'too-old',
    data: { file: machine.file, digest: digestOf(machine), message: failure.message },
  });
}

function digestOf(machine: MachinePolicy): string | null {
  const { file, current } = machine;
  const state = JSON.stringify([file, machine.failure()?.message ?? current]);
  return file && createHash('sha256').update(state).digest('hex');
}

function lastEntry(ledger: Ledger, orUnusable: boolean): Logged | undefined {
  // A damaged entry is for the audit's own check to report.
  return ledger.get(
    entry.nullable().catch(null),
    `SELECT type, data FROM events WHERE type IN ('policy-changed', ?, ?) AND json_valid(data) ORDER BY seq DESC LIMIT 1`,
    orUnusable ? 'policy-broken' : null,
    orUnusable ? 'too-old' : null,
  )?.data;
}

function summaryOf(policy: Policy): string {
  const { locked, defaults, presets, folders, options = {}, minimumVersion, updateUrl } = policy;
  const lists = {
    locks: Object.keys(locked),
    'locks the options': Object.keys(options),
    'gives defaults for': Object.keys(defaults),
    'has the presets': presets.map(({ name }) => `“${name}”`),
    watches: folders.map(({ path, account }) => `${path} as ${account}`),
    'requires Readlift': minimumVersion ? [minimumVersion] : [],
    'takes updates from': updateUrl ? [updateUrl] : [],
  };
  const parts = Object.entries(lists).flatMap(([verb, list]) =>
    list.length > 0 ? `${verb} ${list.join(', ')}` : [],
  );
  return parts.join('; ') || 'sets nothing';
}
