/** The options that a machine's policy fixes for every analysis, and what it means to differ from them. */
import type { z } from 'zod';
import { chosenOptions, type ChosenOptions } from './options';
import { describeChoice } from './presets';

export const OPTION_LOCKED = 'option-locked';

/** An analysis's name is its own, and a mapping belongs to a sheet. */
export const lockedOptions = chosenOptions.omit({ name: true, columns: true, values: true });
export type LockedOptions = z.infer<typeof lockedOptions>;
export type LockableOption = keyof LockedOptions;

const LOCKABLE = lockedOptions.keyof().options;

/** What an analysis gets where nothing is said. */
const UNSAID: LockedOptions = { codedNames: false, removeHost: null, testMode: false, includeInLabDb: true };

const folded = (value: unknown): unknown =>
  typeof value === 'string' ? value.trim().normalize().toLowerCase() : value;

type KnownLab = { id: string; name: string | null };

/** The locks that these choices go against. One left open goes against none. A lab has a name and an id. */
export function contradicted(
  chosen: ChosenOptions,
  locked: LockedOptions,
  labs: readonly KnownLab[] = [],
): LockableOption[] {
  const isOneLab = ({ id, name }: KnownLab): boolean =>
    [chosen.lab, locked.lab].every((lab) => lab && [id, name].map(folded).includes(folded(lab)));
  return LOCKABLE.filter(
    (key) =>
      locked[key] !== undefined &&
      chosen[key] !== undefined &&
      folded(chosen[key]) !== folded(locked[key]) &&
      !(key === 'lab' && labs.some(isOneLab)),
  );
}

/** The locks that a planned analysis does not meet. Here an option left open counts too. */
export function unmet(
  planned: ChosenOptions,
  locked: LockedOptions,
  labs: readonly KnownLab[],
): LockableOption[] {
  const open = LOCKABLE.filter(
    (key) => planned[key] === undefined && locked[key] !== undefined && locked[key] !== UNSAID[key],
  );
  return [...contradicted(planned, locked, labs), ...open];
}

export function withoutLocked(options: ChosenOptions, locked: LockedOptions): ChosenOptions {
  return Object.fromEntries(Object.entries(options).filter(([key]) => !(key in locked)));
}

/** "Your administrator has locked “Coded names: yes”" */
export function describeLocks(keys: readonly LockableOption[], locked: LockedOptions): string {
  return `Your administrator has locked ${keys.map((key) => `“${describeChoice(key, locked[key])}”`).join(' and ')}`;
}
