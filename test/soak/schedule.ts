/** What a seed means: what is sent, by whom, and which faults it meets. */
import { createHash } from 'node:crypto';

/** A watched run grows this many times before it ends. */
export const BATCHES = 3;

export type Layout =
  | 'pair'
  | 'pairs'
  | 'two parts'
  | 'three parts'
  | 'illumina'
  | 'minknow'
  /** Its batches make two parts when they are joined. */
  | 'large minknow';

export type Sending = { join?: boolean; codedNames?: boolean; removeHost?: boolean };

/** `step` is a request or a moment. One of the upload's is not struck before `batch` has been written. */
export type Planned = { step: string; kind: string; afterEffect: boolean; dice: number; batch?: number };

export type Schedule = Sending & {
  layout: Layout;
  /** One for each workstation. Several share a lab folder. */
  senders: { command: 'submit' | 'watch'; user?: string }[];
  faults: Planned[];
  restartWith: 'resume' | 'submit';
  /** The sequencer goes on without waiting for a watcher to take up each batch. */
  isHasty?: boolean;
};

const ANYWHERE = ['reset', '5xx', 'stall', 'lost reply', 'outage', 'kill'];
const AT_API = [...ANYWHERE, '429', 'expired token'];
const AT_STORAGE = [...ANYWHERE, 'expired address', 'flipped byte', 'flipped byte', 'kill'];
export const HARMS = [
  'staged files lost',
  'staged files cut',
  'staged files changed',
  'staged files swapped',
];
const KINDS_BY_STEP = {
  'form init': AT_API,
  form: AT_STORAGE,
  'multipart init': AT_API,
  presign: AT_API,
  part: AT_STORAGE,
  // A silent `complete` is given minutes, by design.
  complete: [...AT_API.filter((kind) => kind !== 'stall'), 'lost reply', 'lost reply'],
  listing: AT_API,
  post: [...AT_API, 'lost reply', 'lost reply'],
  settling: AT_API,
  // The rest are moments, and no requests.
  growing: ['kill'],
  afterwards: ['kill'],
  preparing: ['kill', 'kill', ...HARMS],
  restart: HARMS,
  racing: ['lab folder away'],
};
const SMALL_STEPS = ['form init', 'form', 'form', 'listing', 'post', 'post', 'settling'];
const LARGE_STEPS = ['multipart init', 'presign', 'part', 'part', 'part', 'part', 'complete', 'complete'];
const WATCHED_STEPS = ['growing', 'growing', 'afterwards'];
const PREPARED_STEPS = ['preparing', 'preparing', 'preparing', 'restart', 'restart', 'restart'];
/** A second 401 in a row is a real refusal; the other bounds keep a schedule short. */
const MOST = { 'expired token': 1, outage: 1, stall: 1, kill: 2, 'lab folder away': 1 };

export function drawsOf(seed: number | string) {
  let draws = 0;
  const random = () => createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
  const pick = (items) => items[Math.floor(random() * items.length)];
  return { random, pick };
}

type Draws = ReturnType<typeof drawsOf>;

export function isRefusal({ kind }) {
  return ['429', 'expired token', 'expired address', 'flipped byte'].includes(kind);
}

function drawFaults({ random, pick }: Draws, steps: string[], most = MOST): Planned[] {
  const wanted = pick([3, 4, 5, 6, 7]);
  const faults: Planned[] = [];
  const leavesStaged = ({ step, kind }: Planned) => kind === 'kill' && /form|part|pre/.test(step);
  while (faults.length < wanted) {
    const step = pick(steps);
    const kind = pick(KINDS_BY_STEP[step]);
    const afterEffect = kind === 'lost reply' || (!isRefusal({ kind }) && random() < 0.5);
    const posts = faults.filter((fault) => fault.step === 'post');
    // Only requests that are sure to be made: no post follows one that made the job, and only doubt is settled.
    if (step === 'post' && posts.some((fault) => fault.afterEffect)) continue;
    if (step === 'settling' && posts.every(isRefusal)) continue;
    if (step === 'restart' && !faults.some(leavesStaged)) continue;
    if (faults.filter((fault) => fault.kind === kind).length >= (most[kind] ?? Infinity)) continue;
    faults.push({ step, kind, afterEffect, dice: random() });
  }
  return faults;
}

function drawRun(draws: Draws, senders: Schedule['senders'], recipe: Sending = {}): Schedule {
  const { random, pick } = draws;
  const isLarge = senders.length === 1 && random() < 0.08;
  const steps = [
    ...SMALL_STEPS,
    ...(isLarge ? LARGE_STEPS : []),
    ...(senders.some(({ command }) => command === 'watch') ? WATCHED_STEPS : []),
    ...(recipe.codedNames || recipe.removeHost ? PREPARED_STEPS : []),
    ...(senders.length > 1 ? ['post', 'racing'] : []),
  ];
  // Starting a process is most of what a schedule costs.
  const most = { ...MOST, kill: pick([1, 1, 2]) };
  return {
    ...recipe,
    senders,
    layout: isLarge ? 'large minknow' : pick(['minknow', 'minknow', 'illumina']),
    join: isLarge || random() < 0.4,
    faults: drawFaults(draws, steps, most).map((fault) => ({
      ...fault,
      batch: Math.floor(random() * BATCHES),
    })),
    restartWith: pick(['resume', 'submit']),
    isHasty: random() < 0.25,
  };
}

const BOTH = { codedNames: true, removeHost: true };

export function submitted(seed: number): Schedule {
  const draws = drawsOf(seed);
  const { random, pick } = draws;
  const layout = random() < 0.25 ? pick(['two parts', 'two parts', 'three parts']) : pick(['pair', 'pairs']);
  const faults = drawFaults(draws, layout.endsWith('parts') ? [...SMALL_STEPS, ...LARGE_STEPS] : SMALL_STEPS);
  return { layout, senders: [{ command: 'submit' }], faults, restartWith: pick(['resume', 'submit']) };
}

export function watched(seed: number): Schedule {
  return drawRun(drawsOf(`watched ${seed}`), [{ command: 'watch' }]);
}

export function prepared(seed: number): Schedule {
  const draws = drawsOf(`prepared ${seed}`);
  const command = draws.pick(['submit', 'submit', 'watch']);
  return drawRun(
    draws,
    [{ command }],
    draws.pick([BOTH, BOTH, BOTH, { codedNames: true }, { removeHost: true }]),
  );
}

export function raced(seed: number): Schedule {
  const draws = drawsOf(`raced ${seed}`);
  const { pick } = draws;
  const [first, second] = pick([
    ...Array(4).fill(['submit', 'submit']),
    ['watch', 'submit'],
    ['watch', 'watch'],
  ]);
  // In the default lab, which shares no analyses, two people cannot see each other's jobs.
  const user = pick(['colleague', 'colleague', 'submitter']);
  return drawRun(
    draws,
    [{ command: first }, { command: second, user }],
    pick([{}, {}, {}, { codedNames: true }]),
  );
}
