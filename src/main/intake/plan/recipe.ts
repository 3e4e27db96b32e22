/** How a draft's reads are prepared: as its options say, and never less than those of the analyses it builds on. */
import type { Draft } from '../../../shared/draft';
import { included } from '../../../shared/draft-sample';
import { isSameIndexName } from '../../../shared/host-indexes';
import {
  contradicted,
  describeLocks,
  OPTION_LOCKED,
  type LockedOptions,
} from '../../../shared/locked-options';
import type { ChosenOptions } from '../../../shared/options';
import { RULE_VERSION, type CodeKind, type HostIndex, type Recipe } from '../../../shared/privacy';
import { errorProblem, type Problem } from '../../../shared/problem';
import type { RemoteName } from '../../service/remote-name';

const HOST_INDEX_MISSING = 'host-index-missing';
export const KEY_AWAITED = 'code-key-awaited';

/** What planning asks of this computer. */
export type PlanPrivacy = {
  /** Null until names are first coded. */
  keyId: string | null;
  /** Null while the key that the lab shares is not known here. */
  makeKey(): string | null;
  codeOf(keyId: string, kind: CodeKind, name: string): RemoteName;
  hosts: readonly HostIndex[];
  recipeOf(submissionId: string): Recipe | null;
  /** A watched folder's present options; empty for a folder that is no longer watched. */
  optionsOfFolder(path: string): ChosenOptions;
};

/** `code` is null where names go as they are. */
export type Preparation = {
  recipe: Recipe | null;
  code: ((kind: CodeKind, name: string) => RemoteName) | null;
  problems: Problem[];
};

export const AS_THEY_ARE: Preparation = { recipe: null, code: null, problems: [] };

export function preparationOf(draft: Draft, privacy: PlanPrivacy): Preparation {
  const inherited = basesOf(draft).flatMap((id) => privacy.recipeOf(id) ?? []);
  // A draft that is opened again has its folder's rules as they were.
  const folder = (draft.follows ?? draft.reopens) && draft.inputs.rules.folder;
  const { locked = {} } = draft.inputs.rules;
  const today = [folder ? { ...privacy.optionsOfFolder(folder.path), ...locked } : {}, draft.chosen];
  const isCoded = today.some(({ codedNames }) => codedNames);
  // The earlier key gives the earlier codes, under which the service has the files.
  const keyId =
    inherited.find((recipe) => recipe.keyId !== null)?.keyId ??
    (isCoded ? (privacy.keyId ?? privacy.makeKey()) : null);
  if (isCoded && keyId === null) {
    const message =
      'Waiting for the key for coded names from the lab folder. Nothing is sent without it. If this stays, see Today or “readlift status”.';
    return { ...AS_THEY_ARE, problems: [errorProblem(KEY_AWAITED, message)] };
  }
  const wanted = [
    ...today.flatMap(({ removeHost }) => removeHost ?? []),
    ...inherited.flatMap(({ host }) => host?.name ?? []),
  ];
  const { host, problems } = hostFor(wanted, privacy.hosts);
  return {
    recipe: keyId === null && wanted.length === 0 ? null : { rule: RULE_VERSION, keyId, host },
    code: keyId === null ? null : (kind, name) => privacy.codeOf(keyId, kind, name),
    problems: [...problems, ...lockedOff({ codedNames: keyId !== null, removeHost: wanted[0] }, locked)],
  };
}

/** What an earlier analysis kept back must stay back, so a lock that turns that off leaves no way to build on it. */
function lockedOff(prepared: ChosenOptions, locked: LockedOptions): Problem[] {
  const keys = contradicted(prepared, locked);
  const message = `${describeLocks(keys, locked)}, but the earlier analysis of these samples was prepared otherwise, and this one would have to be too. Drop the reads as a new analysis, or ask IT to change the policy.`;
  return keys.length > 0 ? [errorProblem(OPTION_LOCKED, message)] : [];
}

export const awaitsKey = ({ problems }: Preparation): boolean =>
  problems.some(({ code }) => code === KEY_AWAITED);

function basesOf({ follows, samples }: Draft): string[] {
  const toppedUp = included(samples).flatMap(({ topUp }) => topUp?.submissionId ?? []);
  return [...new Set([follows?.submissionId ?? [], toppedUp].flat())];
}

/**
 * Picks the one host index to apply: the first that is wanted. Another that is wanted is an error, unless both are
 * human.
 */
function hostFor(
  [name, ...others]: readonly string[],
  hosts: readonly HostIndex[],
): { host: Recipe['host']; problems: Problem[] } {
  if (name === undefined) return { host: null, problems: [] };
  const find = (wanted: string) => hosts.find((index) => isSameIndexName(index.name, wanted));
  const index = find(name);
  if (!index) {
    const message = `Reads of the host “${name}” are to be removed, but this computer has no index of that name, so nothing is sent. Add it under Settings > Privacy, or with “readlift host-index”.`;
    return { host: null, problems: [errorProblem(HOST_INDEX_MISSING, message)] };
  }
  const uncovered = others.filter(
    (other) => !isSameIndexName(other, name) && !(index.recognisesHuman && find(other)?.recognisesHuman),
  );
  return {
    host: { name: index.name, sha256: index.sha256 },
    problems: uncovered.map((other) =>
      errorProblem(
        'host-differs',
        `Reads of both “${name}” and “${other}” would have to be removed, by these options and those of the earlier analysis or its folder, and only one host can be. Choose the same host, or drop the files as a new analysis.`,
      ),
    ),
  };
}
