import type { Need } from '../../../shared/overview';
import type { Folder } from '../../watch/folders/store';
import type { InHand } from '../in-hand';
import type { RunKeys } from '../keys';
import type { OverviewPorts } from '../ports';

/** A need, with the keys of the runs in whose way it stands. */
export type Trouble = { need: Need; keys: string[] };

/** What each kind of need is found from. */
export type Scene = OverviewPorts & { keys: RunKeys; inHand: InHand[]; watched: Folder[] };

export function trouble(
  need: Omit<Need, 'path' | 'canAcknowledge'> & Partial<Need>,
  keys: (string | null)[] = [],
): Trouble {
  return { need: { path: null, canAcknowledge: false, ...need }, keys: keys.filter((key) => key !== null) };
}
