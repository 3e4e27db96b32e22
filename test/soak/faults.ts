/** Makes a schedule's faults happen, and keeps count of those that really struck. */
import { closeSync, openSync, readFileSync, rmSync, truncateSync, writeSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { apiError, getting, posting, postingForm, puttingPart, s3Error } from '../support/faults';
import type { Exchange, Fault, Match } from '../support/faults';
import { HARMS, isRefusal, type Planned } from './schedule';
import type { Site } from './site';
import type { Run } from './sources';
import type { Workstation } from './workstation';

export const POST = posting('/v1/jobs/');
export const LIST = getting('/v1/jobs/');
const REQUESTS: Record<string, Match> = {
  'form init': posting('/singlepart/init'),
  form: postingForm,
  'multipart init': posting('/multipart/init'),
  presign: posting('/chunk'),
  part: puttingPart(),
  complete: posting('/complete'),
  listing: LIST,
  post: POST,
  settling: LIST,
};
const STAGED_LOOK_MS = 4;
/** How long the first workstation to be ready to post is kept waiting for the other. */
const RENDEZVOUS_MS = 4000;

/** Writes over a file's start, and never brings back one that has been removed. */
function overwrite(path: string, bytes: Buffer) {
  const file = openSync(path, 'r+');
  writeSync(file, bytes);
  closeSync(file);
}

/** False if there was nothing to harm. */
function harm(paths: string[], { kind, dice }: Planned): boolean {
  try {
    const files = paths
      .map((path) => ({ path, bytes: readFileSync(path) }))
      .filter(({ bytes }) => bytes.length);
    if (files.length < (kind === 'staged files swapped' ? 2 : 1)) return false;
    for (const [at, { path, bytes }] of files.entries()) {
      const spot = Math.floor(dice * bytes.length);
      if (kind === 'staged files lost') rmSync(path);
      else if (kind === 'staged files cut') truncateSync(path, spot);
      else if (kind === 'staged files swapped') overwrite(path, files.at(at - 1).bytes);
      else overwrite(path, bytes.fill(bytes[spot] ^ 1, spot, spot + 1));
    }
    return true;
  } catch (error) {
    if (error.code === 'ENOENT') return false;
    throw error;
  }
}

export class Faults {
  readonly struck: Planned[] = [];
  private readonly lasting: Promise<unknown>[] = [];
  private readonly doomed = new Set<unknown>();
  private isInDoubt = false;
  private isOver = false;

  constructor(
    private readonly site: Site,
    private readonly planned: Planned[],
    private readonly run: Run,
  ) {
    for (const fault of planned) if (fault.step in REQUESTS) this.arm(fault);
    if (site.stations.length > 1) this.armRace();
    this.lasting.push(this.strikeWhilePreparing());
  }

  /** Two kills can meet one process, in requests that are in flight together. */
  killCount = () => this.doomed.size;
  pending = (step: string) =>
    this.planned.filter((fault) => fault.step === step && !this.struck.includes(fault));

  /** Gives what kills the process that is running now. */
  doom(station: Workstation, fault: Planned) {
    const victim = station.current();
    this.struck.push(fault);
    this.doomed.add(victim);
    return () => victim.kill();
  }

  beforeRestart(station: Workstation) {
    const [fault] = this.pending('restart');
    if (fault && harm(station.stagedFiles(), fault)) this.struck.push(fault);
  }

  async stop() {
    this.isOver = true;
    await Promise.all(this.lasting);
  }

  /** A new staged file shows that its source is being prepared, or has just been. */
  private async strikeWhilePreparing() {
    const known = new Set<string>();
    for (; !this.isOver && this.pending('preparing').length > 0; await delay(STAGED_LOOK_MS)) {
      for (const station of this.site.stations.filter((one) => one.isAlive())) {
        const [fault] = this.pending('preparing').filter(({ batch }) => this.run.hasWritten(batch));
        const files = station.stagedFiles();
        const isKill = fault && !HARMS.includes(fault.kind);
        if (isKill && files.some((path) => !known.has(path))) void this.doom(station, fault)();
        else if (fault && !isKill && harm(files, fault)) this.struck.push(fault);
        for (const path of files) known.add(path);
      }
    }
  }

  /** The listing is the last request before the rights are taken, so both are answered at the same moment. */
  private armRace() {
    const { api, stations } = this.site;
    const arrived = new Set<Workstation>();
    let release: () => void;
    const together = new Promise<void>((resolve) => (release = resolve));
    const meet: Fault = async (request) => {
      const station = stations.find((one) => one.made(request));
      const reply = await request.forward();
      if (arrived.add(station).size === stations.length) release();
      await Promise.race([together, delay(RENDEZVOUS_MS).then(release)]);
      const [fault] = this.pending('racing');
      if (fault && station.hasJoined()) {
        this.struck.push(fault);
        station.unmount();
        this.lasting.push(delay(200 + fault.dice * 2000).then(station.remount));
      }
      return reply;
    };
    api.fail((request) => LIST(request) && !this.isOver, meet, Infinity);
  }

  private arm(fault: Planned) {
    const { api, storage, stations } = this.site;
    const { step, kind, batch } = fault;
    const atStorage = step === 'form' || step === 'part';
    const senderOf = (request) => stations.find((one) => one.made(request));
    const matches: Match = (request) =>
      REQUESTS[step](request) &&
      !this.isOver &&
      this.run.hasWritten(batch) &&
      (step !== 'settling' || this.isInDoubt) &&
      (kind !== 'kill' || senderOf(request).isAlive());
    (atStorage ? storage : api).fail(matches, (exchange) => {
      if (step === 'post' && !isRefusal(fault)) this.isInDoubt = true;
      if (kind === 'kill') return this.killAt(exchange, fault, senderOf(exchange), atStorage);
      this.struck.push(fault);
      return this.answer(exchange, fault, atStorage);
    });
  }

  private async killAt({ forward }: Exchange, fault: Planned, station: Workstation, atStorage: boolean) {
    const kill = this.doom(station, fault);
    const reply = fault.afterEffect && (await forward());
    if (!reply || !atStorage) return (void kill(), 'hang' as const);
    // The reply gets through, and the kill falls wherever the process has got to by then.
    setTimeout(kill, fault.dice * 5);
    return reply;
  }

  private async answer(
    { body, forward }: Exchange,
    { kind, afterEffect, dice }: Planned,
    atStorage: boolean,
  ) {
    const oneOf = (...items) => items[Math.floor(dice * items.length)];
    if (afterEffect) await forward();
    switch (kind) {
      case '5xx':
        return atStorage
          ? oneOf(s3Error(500, 'InternalError'), s3Error(503, 'SlowDown'), { status: 502 })
          : apiError(oneOf(500, 502, 503, 504));
      case '429':
        return apiError(429, 'Slow down', { 'retry-after': '1' });
      case 'expired token':
        return apiError(401, 'Token has expired');
      case 'expired address':
        return oneOf(s3Error(400, 'ExpiredToken'), s3Error(403, 'AccessDenied', 'Request has expired'));
      case 'flipped byte': {
        // In a form, the file comes last.
        const changed = Buffer.from(body);
        changed[body.length - 200 - Math.floor((dice * body.length) / 4)] ^= 1;
        return forward(changed);
      }
      case 'stall':
        return 'hang';
      case 'outage':
        this.lasting.push(this.beOffline(300 + dice * 1200));
        return 'hang';
      default:
        return 'reset';
    }
  }

  private async beOffline(ms: number) {
    const { api, storage } = this.site;
    await Promise.all([api.goOffline(), storage.goOffline()]);
    await delay(ms);
    await Promise.all([api.comeBack(), storage.comeBack()]);
  }
}
