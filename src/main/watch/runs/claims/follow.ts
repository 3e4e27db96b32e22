/** How an inherited plan bears on a run. Pure. */
import type { Recipe } from '../../../../shared/privacy';
import { WATCH_MODES, type FolderConfig } from '../../../../shared/watch';
import type { Inherited, WatchedRun } from '../run';
import type { RunStatus } from '../status';

/** The former holder's rules, except where this folder's own are stricter about privacy, approval, sheet or control. */
export function following(own: FolderConfig, inherited: Inherited | undefined): FolderConfig {
  if (!inherited) return own;
  const { options, join, mode, requireSheet, requireControl } = inherited.rules;
  const { codedNames, removeHost } = own.options;
  return {
    ...own,
    options: {
      ...own.options,
      ...options,
      ...(codedNames && { codedNames }),
      ...(removeHost && !options.removeHost && { removeHost }),
    },
    join,
    mode: WATCH_MODES.findLast((each) => each === mode || each === own.mode) ?? mode,
    requireSheet: own.requireSheet || requireSheet,
    requireControl: own.requireControl || requireControl,
  };
}

/** Null where the plan can be followed. `recipe` is that of this workstation's plan, once it has one. */
export function cannotFollow(
  { requests: { inherited } }: WatchedRun,
  recipe?: Recipe | null,
): RunStatus | null {
  if (!inherited) return null;
  const cause = inherited.obstacle ?? (recipe === undefined ? null : differenceOf(inherited.recipe, recipe));
  return cause === null ? null : { code: 'cannot-follow', workstation: inherited.workstation, cause };
}

/** A person has answered `cannot-follow`: the run goes as this workstation can send it. */
export function withoutObstacle(inherited: Inherited | undefined): Inherited | undefined {
  return inherited && { ...inherited, obstacle: null, recipe: null };
}

function differenceOf(wanted: Recipe | null, own: Recipe | null): string | null {
  if (!wanted) return null;
  if (wanted.host && wanted.host.sha256 !== own?.host?.sha256)
    return `It removed host reads with another index called “${wanted.host.name}” than this computer has.`;
  if (wanted.keyId !== null && wanted.keyId !== own?.keyId)
    return 'It coded names with another key than this computer uses.';
  return wanted.rule === own?.rule ? null : 'Its version of Readlift prepares reads in another way.';
}
