/** What a seed means: which files are sent, and which requests meet which faults. */
import { createHash } from 'node:crypto';

const ANYWHERE = ['reset', '5xx', 'stall', 'lost reply', 'outage', 'kill'];
const AT_API = [...ANYWHERE, '429', 'expired token'];
const AT_STORAGE = [...ANYWHERE, 'expired address', 'flipped byte', 'flipped byte', 'kill'];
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
};
const SMALL_STEPS = ['form init', 'form', 'form', 'listing', 'post', 'post', 'settling'];
const LARGE_STEPS = ['multipart init', 'presign', 'part', 'part', 'part', 'part', 'complete', 'complete'];
/** A second 401 in a row is a real refusal; the other bounds keep a schedule short. */
const MOST = { 'expired token': 1, outage: 1, stall: 1, kill: 2 };

export type Planned = { step: string; kind: string; afterEffect: boolean; dice: number };

export function drawsOf(seed: number | string) {
  let draws = 0;
  const random = () => createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
  const pick = (items) => items[Math.floor(random() * items.length)];
  return { random, pick };
}

export function scheduleOf(seed: number) {
  const { random, pick } = drawsOf(seed);
  const files = random() < 0.25 ? pick(['two parts', 'two parts', 'three parts']) : pick(['pair', 'pairs']);
  const steps = files.endsWith('parts') ? [...SMALL_STEPS, ...LARGE_STEPS] : SMALL_STEPS;
  const wanted = pick([3, 4, 5, 6, 7]);
  const faults: Planned[] = [];
  while (faults.length < wanted) {
    const step = pick(steps);
    const kind = pick(KINDS_BY_STEP[step]);
    const afterEffect = kind === 'lost reply' || (!isRefusal({ kind }) && random() < 0.5);
    const posts = faults.filter((fault) => fault.step === 'post');
    // Only requests that are sure to be made: no post follows one that made the job, and only doubt is settled.
    if (step === 'post' && posts.some((fault) => fault.afterEffect)) continue;
    if (step === 'settling' && posts.every(isRefusal)) continue;
    if (faults.filter((fault) => fault.kind === kind).length >= (MOST[kind] ?? Infinity)) continue;
    faults.push({ step, kind, afterEffect, dice: random() });
  }
  return { files, faults, restartWith: pick(['resume', 'submit']) };
}

export function isRefusal({ kind }) {
  return ['429', 'expired token', 'expired address', 'flipped byte'].includes(kind);
}
