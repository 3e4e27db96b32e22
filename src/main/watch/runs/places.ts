import { groupBy } from '../../support/collections';
import { foldersAbove } from '../../support/paths';
import { hasMark } from './keys';
import type { Location } from './run';
import type { RunOutline } from './store';

const placeOf = ({ path, kind }: Location): string => `${kind === 'loose' ? 'loose' : 'run'} ${path}`;

/** A folder's recorded runs, by where they lie. Several may have had one place, in turn or pooled. */
export class RunPlaces {
  private readonly places: Map<string, RunOutline[]>;

  /** Oldest first. Parked batches of loose files have no place. */
  constructor(private readonly all: readonly RunOutline[]) {
    this.places = groupBy(
      all.filter(({ kind, isParked }) => kind !== 'loose' || !isParked),
      placeOf,
    );
  }

  /** The latest at this place, or the one that the location's key names. */
  at(location: Location): RunOutline | undefined {
    const mark = location.key;
    return this.places.get(placeOf(location))?.findLast(({ key }) => mark === null || hasMark(key, mark));
  }

  live(): RunOutline[] {
    return this.all.filter(({ isParked }) => !isParked);
  }

  /** The latest of each place, where that is parked. */
  parked(): RunOutline[] {
    return [...this.places.values()].flatMap((runs) => runs.slice(-1)).filter(({ isParked }) => isParked);
  }

  /** The folders that a scan can skip: those of the `quiet` runs, unless a live or changed run lies in them. */
  apartFromOthers(quiet: readonly RunOutline[]): Map<string, Location['kind']> {
    const ids = new Set(quiet.map(({ id }) => id));
    const others = [...this.live(), ...this.parked().filter(({ id }) => !ids.has(id))];
    const busy = new Set(others.flatMap(({ path }) => [path, ...foldersAbove(path)]));
    return new Map(quiet.filter(({ path }) => !busy.has(path)).map(({ path, kind }) => [path, kind]));
  }
}
