import type { Ledger } from '../ledger/ledger';
import type { Settings } from '../settings/settings';
import { VARIABLES } from '../settings/variables';
import type { Clock } from '../support/clock';
import { Emitter, type Unsubscribe } from '../support/emitter';
import { Failure } from '../support/errors';
import type { Log } from '../support/log';
import { absolutePath } from '../support/paths';
import { FileProcess } from './access/file-process';
import { launchWithNode, type Launch } from './access/launch';
import type { Unreadable } from './documents';
import { Heartbeats } from './heartbeats';
import { identityOf, type Identity } from './memory';
import { LabFolderAway, Reach } from './reach';
import { DocumentStore } from './store';

const DEADLINE_MS = 20_000;
const LAST_WRITES_MS = 3000;

type LabFolderPorts = {
  ledger: Ledger;
  settings: Settings;
  clock: Clock;
  log: Log;
  workerPath: string;
  launch?: Launch;
  /** Practice has no lab folder, whatever a variable or the policy says. */
  isPractice?: boolean;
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
    const files = fileProcessFor(ports);
    super(new Reach(ledger, files), () => pathIn(ports) ?? refuseUnset());
    this.files = files;
    let chosen = this.path();
    let choices = 0;
    const connection = (): string => `${choices} ${this.reach.outages}`;
    this.heartbeats = new Heartbeats({
      store: this,
      me: () => this.me,
      isWorking: () => this.isSet() && !settings.policy.failure(),
      connection,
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
    return pathIn(this.ports);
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

  /** Saves the setting once the folder has taken a file, so that a mistyped path stops no work. */
  async choose(given: string | null, { startAgain = false } = {}): Promise<void> {
    const { settings, ledger, isPractice } = this.ports;
    const labFolder = given === null ? null : absolutePath(given);
    if (isPractice) throw new Failure('in-practice', 'Practice uses no lab folder.', 'input');
    settings.check({ labFolder });
    if (settings.view().sources.labFolder === 'variable' && labFolder !== this.path()) {
      const message = `The lab folder is set by ${VARIABLES.labFolder ?? ''}. Change or unset that instead.`;
      throw new Failure('setting-overruled', message, 'input');
    }
    if (labFolder !== null) {
      // In a process of its own, so that the folder in use is not disturbed.
      const files = fileProcessFor(this.ports);
      const reach = new Reach(ledger, files);
      try {
        await (startAgain ? reach.startAgain(labFolder) : reach.call(labFolder, []));
        if (!(await reach.examine(labFolder, reach.id(labFolder))).isExclusive) {
          const message = `${labFolder} cannot be the lab folder, because two workstations could both create the same file there. Choose a folder on an SMB or NFS share.`;
          throw new Failure('lab-folder-unfit', message, 'input');
        }
      } finally {
        files.close();
      }
    }
    await settings.save({ labFolder });
  }

  /**
   * Tests the folder for `doctor`, which passes in the id from the real ledger. It never starts a folder that has no
   * id.
   */
  async examine(
    remembered: string | null,
  ): Promise<{ isStarted: boolean; isExclusive: boolean; unreadable: Unreadable[] }> {
    const found = await this.reach.examine(this.root(), remembered);
    return { ...found, unreadable: found.isStarted ? (await this.heartbeats.workstations()).unreadable : [] };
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

function fileProcessFor({
  workerPath,
  launch = launchWithNode,
  deadlineMs = DEADLINE_MS,
}: LabFolderPorts): FileProcess {
  return new FileProcess(workerPath, launch, deadlineMs);
}

function pathIn({ settings, isPractice }: LabFolderPorts): string | null {
  const { labFolder } = settings.current();
  return labFolder === null || isPractice ? null : absolutePath(labFolder);
}

function refuseUnset(): never {
  throw new LabFolderAway(
    'not-set',
    'No lab folder is set. Choose one in Settings, or run: readlift lab-folder DIR',
  );
}
