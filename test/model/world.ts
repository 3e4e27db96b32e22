/**
 * A sequencer, a person and a queue around the real `decide` and the real states of a submission, with no disk and
 * no network. What may be sent is judged from the settings alone, never from the stamps that `decide` goes by.
 */
import { strict as assert } from 'node:assert';
import { advance, firstStatus, stageOf, type Status } from '../../src/main/submissions/status';
import type { decide } from '../../src/main/watch/runs/decide';
import { isPlanCurrent } from '../../src/main/watch/runs/decision';
import { withApproval } from '../../src/main/watch/runs/hand-over';
import type { Look, Observation, RunRules } from '../../src/main/watch/runs/observation';
import { finalsOf, isDormant, isLive, newRun, type WatchedRun } from '../../src/main/watch/runs/run';
import { awaitsApproval } from '../../src/main/watch/runs/status';
import { folderConfig, type WatchMode } from '../../src/shared/watch';

export const CONTROL = 'NTC';
export const SAMPLES = ['A', 'B', 'C', CONTROL];
export const QUIET_MS = 30_000;
const DEFAULTS = folderConfig.parse({});

export type Settings = {
  mode: WatchMode;
  filteredOut: string[];
  requireSheet: boolean;
  requireControl: boolean;
  /** In Review. */
  switchedOff: string[];
  /** It makes C another type of sample, and so splits the run. */
  hasSheet: boolean;
};
type Submission = { status: Status; samples: string[]; batches: number; stored: Set<string> };

export class World {
  settings: Settings = {
    mode: 'automatic',
    filteredOut: [],
    requireSheet: false,
    requireControl: false,
    switchedOff: [],
    hasSheet: false,
  };
  now = 1e12;
  places = ['/runs/0'];
  batches = 1;
  hasMarker = false;
  /** A person dismissed the run, or cancelled one of its submissions. */
  wasStopped = false;
  readonly runs = new Map<number, WatchedRun>();
  readonly submissions = new Map<string, Submission>();
  /** The samples that some record lists as in no analysis. */
  readonly leftOut = new Set<string>();
  /** What the settings chose when a job was last asked for, or the rest of the run was given up. */
  chosenWhenSent: string[] | null = null;
  private readonly addedAt = this.now;
  private readonly consents = new Set<string>();
  private readonly stillSince = new Map<number, number>();
  private isForced = false;
  private monotonic = 0;
  private writtenAt: number;
  private lastId = 0;

  constructor(
    private readonly decideNext: typeof decide,
    private readonly fileClockBehindMs: number,
  ) {
    this.writtenAt = this.now - fileClockBehindMs;
    this.scan();
  }

  chosen(): string[] {
    const { filteredOut, switchedOff } = this.settings;
    return SAMPLES.filter((sample) => !filteredOut.includes(sample) && !switchedOff.includes(sample));
  }

  write(what: 'batch' | 'marker'): void {
    if (this.hasMarker) return;
    if (what === 'batch') this.batches++;
    else this.hasMarker = true;
    this.writtenAt = this.now - this.fileClockBehindMs;
    this.stillSince.clear();
  }

  /** A copy is kept in step with the run, as a mirror is. */
  move(keepsOld: boolean): void {
    this.places = [...(keepsOld ? this.places.slice(-1) : []), `/runs/${++this.lastId}`];
  }

  wait(ms: number): void {
    this.now += ms;
    this.monotonic += ms;
  }

  /** Only what is in the ledger outlasts it. */
  crash(): void {
    this.stillSince.clear();
  }

  /** What the folder's watcher does: it admits new places, and holds parked runs against the rules. */
  scan(): void {
    for (const path of this.places) {
      if ([...this.runs.values()].some((run) => run.path === path)) continue;
      const run = newRun(++this.lastId, 'folder', { path, kind: 'instrument', key: null });
      this.runs.set(run.id, run);
      const look = this.lookOfDisk();
      // A place is first seen by the time that the files were written there, on the workstation's clock.
      const times = { ...this.times(), endedAt: this.hasMarker ? this.addedAt + 1 : null };
      this.step(run.id, { type: 'first-sight', ...times, isStart: false, hasGrown: false, look });
    }
    for (const run of [...this.runs.values()]) {
      if (isDormant(run)) this.step(run.id, { type: 'stir' });
      else if (run.parked && run.plannedUnder)
        this.step(run.id, { type: 'queue', stages: this.stagesOf(run), replacedBy: null });
    }
  }

  /** Yields wherever the real observer waits for the disk or the service, so that anything can happen meanwhile. */
  *look(id: number): Generator<void> {
    const began = this.runs.get(id);
    if (!began || began.parked) return;
    if (!this.stillSince.has(id)) this.stillSince.set(id, this.monotonic);
    const stillMs = this.monotonic - (this.stillSince.get(id) ?? 0);
    if (!this.places.includes(began.path)) {
      this.step(id, { type: 'gone', forMs: stillMs });
      return;
    }
    const premises = (run?: WatchedRun) => JSON.stringify([run?.parked, run?.requests, this.settings]);
    const [asBegun, places, batches, hasMarker] = [
      premises(began),
      this.places,
      this.batches,
      this.hasMarker,
    ];
    const closed =
      stillMs >= QUIET_MS || began.record.finishedReads === String(batches) ? batches : batches - 1;
    const seen: Omit<Look, 'stages' | 'copies'> = {
      type: 'look',
      ...this.times(),
      identity: { key: 'run 1' },
      growsInBatches: true,
      look: this.lookOfDisk(),
      stillMs,
      late: null,
    };
    let samples: string[] = [];
    for (;;) {
      yield;
      const run = this.runs.get(id);
      if (!run || premises(run) !== asBegun) return;
      const copies = [...this.runs.values()]
        .filter((other) => other.id !== id && other.record.key !== null)
        .map((other) => ({ run: other, isThere: places.includes(other.path) }));
      const plan = seen.plan && { ...seen.plan, repeat: this.repeatOf(run, samples) };
      const wants = this.step(id, { ...seen, plan, copies, stages: this.stagesOf(run) }, samples, closed);
      if (wants === undefined) return;
      if (wants === 'draft') {
        const fixed = finalsOf(run).filter((own) => ['sent', 'cancelled'].includes(this.stage(own)));
        const gone = fixed.flatMap((own) => this.submission(own).samples).filter((name) => name !== CONTROL);
        samples = this.chosen().filter((sample) => !gone.includes(sample));
        if (fixed.length > 0 && samples.every((sample) => sample === CONTROL)) samples = [];
        const sheet = this.settings.hasSheet ? { path: 'sheet.csv', fingerprint: '1' } : null;
        seen.draft = { sheet, fixed, passedOver: null, sheetClosesInMs: null, leftToOthers: 'no' };
      } else if (wants === 'checks') {
        const whole = closed > 0 ? samples : [];
        seen.checks = {
          samples: whole.map((name) => ({
            id: name,
            name,
            negativeControl: name === CONTROL,
            files: closed,
            bytes: closed,
          })),
          yield: [],
          ...{ fault: null, doubt: null, error: null, mismatch: null, exclusion: 'Filtered.' },
          ...{ incomplete: null, mixed: null },
        };
      } else {
        const isFinal = wants === 'final-plan';
        const analyses = [...this.analysesOf(samples)].map(([slot, own]) => ({
          slot,
          name: slot,
          hasControl: own.includes(CONTROL),
        }));
        const isOutdated = isFinal && (batches !== this.batches || hasMarker !== this.hasMarker);
        seen.plan = { isFinal, isOutdated, analyses, errors: [], repeat: null };
      }
    }
  }

  approve(run: WatchedRun, inQueue: boolean): void {
    const unapproved = finalsOf(run).filter((id) => this.stage(id) === 'unapproved');
    const [only] = inQueue ? unapproved : [];
    if (unapproved.length === 0 && (inQueue || !awaitsApproval(run.record.status))) return;
    this.consents.add(JSON.stringify(this.settings));
    this.runs.set(run.id, withApproval(run, this.rules(), { only, waives: [run.record.status.code] }));
    for (const id of only === undefined ? unapproved : [only]) this.change(id, { type: 'approve' });
  }

  submitNow(run: WatchedRun): void {
    if (run.record.status.code !== 'stalled') return;
    this.isForced = true;
    this.consents.add(JSON.stringify(this.settings));
    const { requests } = withApproval(run, this.rules(), { content: null });
    this.runs.set(run.id, { ...run, parked: null, requests: { ...requests, submitNow: true } });
  }

  dismiss(run: WatchedRun): void {
    if (!isLive(run) && !finalsOf(run).some((id) => this.stage(id) === 'unapproved')) return;
    this.wasStopped = true;
    this.step(run.id, { type: 'dismissal', look: this.lookOfDisk(), stages: this.stagesOf(run) });
  }

  cancel(id: string): void {
    if (this.stage(id) !== 'posting' && this.change(id, { type: 'cancel' })) this.wasStopped = true;
  }

  /** One piece of the queue's work: an upload, the post, or its answer. */
  work(id: string, isRefused: boolean): void {
    const { status, samples, batches, stored } = this.submission(id);
    if (status.unsettled) {
      this.change(id, isRefused ? { type: 'post-refused' } : { type: 'submitted', jobId: id });
      return;
    }
    const planner = [...this.runs.values()].find((run) => run.plannedUnder && finalsOf(run).includes(id));
    if (['sent', 'cancelled'].includes(this.stage(id)) || (planner && !isPlanCurrent(planner, this.rules())))
      return;

    const { mode, requireSheet, hasSheet, requireControl, switchedOff } = this.settings;
    const hasConsent = this.consents.has(JSON.stringify(this.settings));
    const unstored = samples.find((sample) => !stored.has(`${sample} ${batches}`));
    if (unstored === undefined && !this.change(id, { type: 'post', jobsBefore: [] })) return;
    const leaving = unstored === undefined ? samples : [unstored];
    assert(
      leaving.every((sample) => this.chosen().includes(sample)),
      'a sample left that was not chosen',
    );
    assert(hasSheet || !requireSheet, 'reads left without the required sheet');
    assert(hasConsent || mode !== 'ask-before-upload', 'reads left without approval');
    if (unstored !== undefined) {
      stored.add(`${unstored} ${batches}`);
      return;
    }
    assert(
      hasConsent || (mode === 'automatic' && switchedOff.length === 0),
      'a job was asked for without approval',
    );
    assert(hasConsent || !requireControl || samples.includes(CONTROL), 'a job lacks its required control');
    assert(
      this.isForced || (this.hasMarker && batches === this.batches),
      'a job was asked for of an unfinished run',
    );
    this.chosenWhenSent = this.chosen();
  }

  stage(id: string) {
    return stageOf(this.submission(id).status);
  }

  private step(id: number, seen: Observation, samples: string[] = [], batches = 0) {
    const before = this.runs.get(id);
    assert(before);
    const { run, effects, wants } = this.decideNext(before, seen, this.rules(), this.now);
    assert.notEqual(run.record.status.code, 'old', 'a run that was seen growing became old');
    const submissions = { ...run.record.submissions };
    for (const effect of effects) {
      if (effect.type === 'unseal' || effect.type === 'cancel') this.change(effect.id, { type: 'unsealed' });
      if (effect.type === 'cancel' && this.stage(effect.id) === 'growing')
        this.change(effect.id, { type: 'cancel' });
      if (effect.type === 'forget') this.runs.delete(effect.runId);
      if (effect.type === 'save-other') this.runs.set(effect.run.id, effect.run);
      if (effect.type === 'record-samples') for (const sample of SAMPLES) this.leftOut.add(sample);
      if (effect.type !== 'collect') continue;
      const own = (submissions[effect.slot] = effect.id ?? `submission ${++this.lastId}`);
      const { approved, sealed } = effect;
      const begun = {
        status: firstStatus({ sealed: false, approved, again: false }),
        stored: new Set<string>(),
      };
      const planned = this.analysesOf(samples).get(effect.slot) ?? [];
      this.submissions.set(own, { ...(this.submissions.get(own) ?? begun), samples: planned, batches });
      assert.equal(this.stage(own), 'growing', 'a plan was given to a submission that cannot change');
      if (sealed) this.change(own, { type: 'sealed', approved });
      for (const sample of SAMPLES) if (!this.chosen().includes(sample)) this.leftOut.add(sample);
    }
    if (seen.type === 'look' && seen.checks && run.parked && this.chosenWhenSent)
      this.chosenWhenSent = this.chosen();
    if (this.runs.has(id)) this.runs.set(id, { ...run, record: { ...run.record, submissions } });
    return wants;
  }

  private analysesOf(samples: string[]): Map<string, string[]> {
    const slotOf = (sample: string) => (this.settings.hasSheet && sample === 'C' ? 'csf' : 'stool');
    const specimens = samples.filter((sample) => sample !== CONTROL);
    const slots = new Set((specimens.length > 0 ? specimens : samples).map(slotOf));
    return new Map(
      [...slots].map((slot) => [slot, samples.filter((own) => own === CONTROL || slotOf(own) === slot)]),
    );
  }

  private repeatOf(run: WatchedRun, samples: string[]) {
    const specimens = samples.filter((sample) => sample !== CONTROL);
    const others = [...this.submissions].filter(
      ([id]) => !finalsOf(run).includes(id) && this.stage(id) !== 'cancelled',
    );
    const holders = others.filter(([, other]) => other.samples.some((sample) => specimens.includes(sample)));
    if (holders.length === 0) return null;
    const isAll = specimens.every((sample) => holders.some(([, other]) => other.samples.includes(sample)));
    const submissionIds = holders.map(([id]) => id);
    return {
      extent: isAll ? ('all' as const) : ('part' as const),
      name: 'earlier',
      runFolder: null,
      submissionIds,
    };
  }

  private rules(): RunRules {
    const { mode, requireSheet, requireControl, switchedOff } = this.settings;
    return {
      config: { ...DEFAULTS, mode, requireSheet, requireControl },
      oldBefore: this.addedAt,
      stamps: [JSON.stringify(this.settings)],
      isEdited: switchedOff.length > 0,
      hasImportedSheet: false,
      wasWithheld: false,
    };
  }

  private times() {
    const ending = this.hasMarker
      ? { state: 'finished' as const, markers: [] }
      : { state: 'waiting' as const, reason: 'No marker.', hasMarker: false };
    return { ending, endedAt: this.hasMarker ? this.writtenAt : null, writtenAt: this.writtenAt };
  }

  private lookOfDisk() {
    const { batches } = this;
    return {
      folders: [],
      times: '',
      reads: String(batches),
      bytes: batches,
      newestMs: 0,
      members: [],
      provisionalUntil: null,
    };
  }

  private stagesOf(run: WatchedRun) {
    return Object.fromEntries(finalsOf(run).map((id) => [id, { stage: this.stage(id), isOwners: true }]));
  }

  private submission(id: string): Submission {
    const found = this.submissions.get(id);
    assert(found);
    return found;
  }

  private change(id: string, transition: Parameters<typeof advance>[1]): boolean {
    const submission = this.submission(id);
    const status = advance(submission.status, transition);
    if (status) submission.status = status;
    return status !== null;
  }
}
