import type { Ledger } from '../ledger/ledger';
import type { Settings } from '../settings/settings';
import type { Clock } from '../support/clock';
import { Emitter, type Unsubscribe } from '../support/emitter';
import type { Log } from '../support/log';
import { absolutePath } from '../support/paths';
import { FileProcess } from './access/file-process';
import { Heartbeats } from './heartbeats';
import { identityOf, type Identity } from './memory';
import { LabFolderAway, Reach } from './reach';
import { DocumentStore } from './store';

const DEADLINE_MS = 20_000;
const LAST_WRITES_MS = 3000;

export type LabFolderPorts = {
  ledger: Ledger;
  settings: Pick<Settings, 'current' | 'changed'>;
  clock: Clock;
  log: Log;
  workerPath: string;
  /** How long a call may go unanswered. */
  deadlineMs?: number;
};

/** The folder through which a lab's workstations agree. It follows the setting as that changes. */
export class LabFolder extends DocumentStore {
  /** Another folder was chosen, or this one went out of reach or came back. */
  readonly changed = new Emitter();
  readonly heartbeats: Heartbeats;
  private readonly files: FileProcess;
  private readonly unsubscribe: Unsubscribe;
  private lastMoment: NodeJS.Timeout | undefined;
  private identity: Identity | undefined;

  constructor(
    private readonly ports: LabFolderPorts,
    private readonly home: string,
  ) {
    const { ledger, settings, clock, log } = ports;
    const files = new FileProcess(ports.workerPath, ports.deadlineMs ?? DEADLINE_MS);
    super(new Reach(ledger, files), () => pathIn(settings) ?? refuseUnset());
    this.files = files;
    let chosen = this.path();
    let choices = 0;
    const spell = (): string => `${choices} ${this.reach.outages}`;
    this.heartbeats = new Heartbeats({
      store: this,
      me: () => this.me,
      isSet: () => this.isSet(),
      spell,
      clock,
      log,
    });
    this.reach.changed.on(() => {
      this.changed.emit();
    });
    this.unsubscribe = settings.changed.on(() => {
      if (this.path() === chosen) return;
      chosen = this.path();
      choices++;
      this.heartbeats.nudge();
      this.changed.emit();
    });
  }

  get me(): Identity {
    return (this.identity ??= identityOf(this.ports.ledger, this.home));
  }

  path(): string | null {
    return pathIn(this.ports.settings);
  }

  isSet(): boolean {
    return this.path() !== null;
  }

  /** The folder's own id, once this workstation has been there. It touches no share. */
  id(): string | null {
    const path = this.path();
    return path === null ? null : this.reach.id(path);
  }

  /** Why this process's last call failed, if it did. It touches no share. */
  failure(): LabFolderAway | null {
    const path = this.path();
    return path === null ? null : this.reach.failure(path);
  }

  /** Rejects unless the folder is in reach now. */
  async confirm(): Promise<void> {
    await this.reach.call(this.root(), []);
  }

  /** For a person who knows that the folder was emptied or replaced: it is taken as it is now. */
  async startAgain(): Promise<void> {
    await this.reach.startAgain(this.root());
  }

  /** Leaves a moment for last writes, and then ends all calls, so that a hung share does not delay the exit. */
  windDown(): void {
    this.lastMoment ??= setTimeout(() => void this.close(), LAST_WRITES_MS);
  }

  async close(): Promise<void> {
    clearTimeout(this.lastMoment);
    this.unsubscribe();
    const stopped = this.heartbeats.stop();
    this.files.close();
    await stopped;
  }
}

function pathIn(settings: LabFolderPorts['settings']): string | null {
  const { labFolder } = settings.current();
  return labFolder === null ? null : absolutePath(labFolder);
}

function refuseUnset(): never {
  throw new LabFolderAway(
    'not-set',
    'No lab folder is set. Choose one in Settings, or run: readlift lab-folder DIR',
  );
}
