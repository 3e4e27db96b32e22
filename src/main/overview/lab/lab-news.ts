/** Keeps this workstation up with the lab folder: who is there, the key for coded names, and what each has sent. */
import { setTimeout as delay } from 'node:timers/promises';
import type { WorkstationView } from '../../../shared/lab';
import { flawInWords } from '../../lab-folder/documents';
import type { LabFolder } from '../../lab-folder/lab-folder';
import { LabFolderAway } from '../../lab-folder/reach';
import type { Ledger } from '../../ledger/ledger';
import { KEY_UNREADABLE, type LabKey } from '../../privacy/lab-key';
import type { LabJournal } from '../../records/lab-journal';
import { Chore } from '../../support/chore';
import type { Clock } from '../../support/clock';
import { Emitter } from '../../support/emitter';
import { Failure } from '../../support/errors';
import type { Log } from '../../support/log';
import { notePresence, presenceOf } from './presence';

const EVERY_MS = 10_000;
/** A command can answer from the ledger's copy, so it does not sit out a share that hangs. */
const COMMAND_WAITS_MS = 5000;

type Ports = {
  ledger: Ledger;
  labFolder: LabFolder;
  labKey: LabKey;
  policy: { breakage(): Failure | null };
  journal: LabJournal;
  clock: Clock;
  log: Log;
};

/** `flaws` names the files that cannot be read and cost only news. */
type LabCondition = { path: string; away: string | null; key: string | null; flaws: string[] };

export class LabNews {
  readonly changed = new Emitter();
  /** More is known of what the others sent. */
  readonly heard: Emitter;
  private readonly chores: [looking: Chore, exchanging: Chore];
  private readonly stopper = new AbortController();
  private readonly pending = new Set<Promise<unknown>>();
  private flawedBeats: string[] = [];
  private isUnanswered = false;

  constructor(private readonly ports: Ports) {
    const { labFolder, labKey, journal, log } = ports;
    this.heard = journal.changed;
    const chore = (name: string, round: (signal: AbortSignal) => Promise<void>): Chore =>
      new Chore({ name, everyMs: EVERY_MS, log }, (signal) => (this.isInUse() ? round(signal) : undefined));
    // Apart, so that a long backlog of history delays neither the key nor the news of who is there.
    this.chores = [
      chore('Looking at the lab folder', () => this.look()),
      chore('Sharing history', (signal) => journal.exchange(signal)),
    ];
    for (const { changed } of [labFolder, labKey, journal])
      changed.on(() => {
        this.changed.emit();
      });
    let path = labFolder.path();
    labFolder.changed.on(() => {
      if (path === labFolder.path()) return;
      path = labFolder.path();
      for (const own of this.chores) own.nudge();
    });
  }

  start(): void {
    for (const chore of this.chores) chore.start();
  }

  /** For when a submission or a job has changed. */
  nudge(): void {
    if (!this.stopper.signal.aborted && this.ports.journal.mayOwe()) this.chores[1].nudge();
  }

  /** One round of everything, for a command. Null when the ledger's copy is up to date, else why it may not be. */
  async catchUp(withinMs = COMMAND_WAITS_MS): Promise<string | null> {
    const { journal } = this.ports;
    if (!this.isInUse()) return null;
    this.isUnanswered = true;
    const rounds = Promise.allSettled([this.look(), journal.exchange(this.stopper.signal)]);
    this.pending.add(rounds);
    void rounds.then(() => this.pending.delete(rounds));
    const results = await Promise.race([rounds, delay(withinMs, null, { ref: false })]);
    if (!results)
      return this.condition()?.away ?? 'The lab folder has more news than could be read just now.';
    const error: unknown = results.find((result) => result.status === 'rejected')?.reason;
    if (error instanceof LabFolderAway) return error.message;
    if (error instanceof Error) throw error;
    return null;
  }

  /** As of the last look; null with no lab folder. */
  condition(): LabCondition | null {
    const { labFolder, labKey, journal } = this.ports;
    const path = labFolder.path();
    if (path === null) return null;
    const unanswered = this.isUnanswered
      ? `The lab folder ${path} does not answer. Check its share and the network.`
      : null;
    return {
      path,
      away: labFolder.failure()?.message ?? unanswered,
      key: labKey.failure()?.message ?? null,
      flaws: [...this.flawedBeats, ...journal.flaws()],
    };
  }

  workstations(): WorkstationView[] {
    const { ledger, labFolder, clock } = this.ports;
    const folderId = labFolder.id();
    if (folderId === null || ledger.failure()) return [];
    const views = presenceOf(ledger, folderId, labFolder.me.id, clock.now());
    return this.condition()?.away ? views.map((view) => ({ ...view, state: 'unknown' })) : views;
  }

  async close(): Promise<void> {
    this.stopper.abort();
    await Promise.all([
      ...this.chores.map((chore) => chore.stop()),
      ...this.pending,
      this.ports.labKey.close(),
    ]);
  }

  /** A broken policy may lock another folder, and names must not go to this one. */
  private isInUse(): boolean {
    const { labFolder, ledger, policy } = this.ports;
    return labFolder.isSet() && !ledger.failure() && !policy.breakage();
  }

  private async look(): Promise<void> {
    const { ledger, labFolder, labKey, clock } = this.ports;
    const path = labFolder.path();
    const { workstations, unreadable } = await labFolder.heartbeats
      .workstations()
      .finally(() => (this.isUnanswered = false));
    const folderId = labFolder.id();
    if (folderId === null || labFolder.path() !== path) return;
    notePresence(ledger, folderId, workstations, clock.now());
    this.flawedBeats = unreadable.map(flawInWords);
    this.changed.emit();
    await labKey.exchange().catch((error: unknown) => {
      // `condition` tells of it.
      if (!(error instanceof Failure && error.code === KEY_UNREADABLE)) throw error;
    });
  }
}
