/** What a seed means for three workstations that watch one run. */
import { drawsOf } from './schedule';

const HOUR_MS = 3_600_000;

/**
 * A fault at a request falls on the workstation that makes it, which is the claim's holder. One at a batch falls on
 * any, wherever that has got to.
 */
export type TeamFault = {
  at: 'batch' | 'upload' | 'listing' | 'post' | 'post, after it took effect';
  /** `long pause` lasts until the others have done all that they can. */
  kind: 'kill' | 'kill for good' | 'pause' | 'long pause' | 'unmount' | 'unmount all' | 'lost reply';
  /** Which batch or upload. */
  nth: number;
  ms: number;
  station: number;
};

export type TeamSchedule = {
  instrument: 'minknow' | 'illumina';
  /** In the default lab, which shares no analyses, two people cannot see each other's jobs. */
  users: string[];
  /** How long after a post the service lists a job's inputs. */
  inputsLateMs: number;
  skewsMs: number[];
  faults: TeamFault[];
};

const PLACES = ['batch', 'batch', 'upload', 'upload', 'listing', 'post', 'post, after it took effect'];
const KINDS = ['kill', 'kill', 'kill for good', 'pause', 'pause', 'long pause', 'unmount', 'unmount all'];

export const takesOneOut = ({ kind }: TeamFault) => kind === 'kill for good' || kind === 'long pause';

export function teamScheduleOf(seed: number): TeamSchedule {
  const { random, pick } = drawsOf(`team ${seed}`);
  const faults: TeamFault[] = [];
  for (const wanted = pick([2, 3, 4]); faults.length < wanted;) {
    const at = pick(PLACES);
    const kind = pick(at.startsWith('post') ? [...KINDS, 'lost reply'] : KINDS);
    const fault = {
      at,
      kind,
      nth: pick([0, 1, 2]),
      ms: Math.round(200 + random() * 5000),
      station: pick([0, 1, 2]),
    };
    // One workstation is always left.
    if (!takesOneOut(fault) || faults.filter(takesOneOut).length < 2) faults.push(fault);
  }
  return {
    instrument: pick(['minknow', 'minknow', 'illumina']),
    users: pick([
      ['submitter', 'colleague', 'colleague'],
      ['submitter', 'colleague', 'submitter'],
      ['submitter', 'submitter', 'submitter'],
    ]),
    inputsLateMs: pick([0, 4000]),
    skewsMs: [0, 1, 2].map(() => pick([0, 0.2, -0.2, 3, -3, -72]) * HOUR_MS),
    faults,
  };
}
