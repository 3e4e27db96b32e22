import type { RunMention } from '../../shared/ipc/overview';
import type { WorkstationView } from '../../shared/lab';
import type { Outcome } from '../../shared/outcome';
import type { Need, RunPage, RunRow } from '../../shared/overview';
import type { Page, PageRequest } from '../../shared/page';
import { serviceKey } from '../settings/service-key';
import type { Detail } from '../samples/rows';
import { Emitter } from '../support/emitter';
import { Failure } from '../support/errors';
import { FolderStore, isWatched, type Folder } from '../watch/folders/store';
import { submissionsInHand } from './in-hand';
import { RunKeys } from './keys';
import { findTroubles, needOfFailure } from './needs/needs';
import type { Trouble } from './needs/trouble';
import { detailsOf } from './page';
import type { OverviewPorts } from './ports';
import { rowOf } from './row';
import { readRun, type Run } from './run';

export type Status = {
  needs: Need[];
  runs: (RunRow & { outcomes: Outcome[] })[];
  workstations: WorkstationView[];
};

/** What Today, a run's page, the tray and `status` show. It uses no network, and writes only an acknowledgement. */
export class Overview {
  /** Something was acknowledged. All other change is told by the part that made it. */
  readonly changed = new Emitter();
  private readonly keys: RunKeys;
  private willWatch = false;

  constructor(private readonly ports: OverviewPorts) {
    this.keys = new RunKeys(ports.ledger);
  }

  /** This process watches the saved folders whenever no other does. */
  start(): void {
    this.willWatch = true;
  }

  /** Everything that needs a person. Every "needs you" count is the length of this list. */
  async needs(): Promise<Need[]> {
    return (await this.troubles()).map(({ need }) => need);
  }

  async runs({ offset, limit }: PageRequest): Promise<Page<RunRow>> {
    const troubles = await this.troubles();
    const keys = this.inOrder(troubles, '', offset + limit).slice(offset);
    return {
      items: this.read(keys, 'fates').map((run) => this.rowOf(run, troubles)),
      total: this.keys.total(),
    };
  }

  /** With the runs that changed in the last `spanMs`, and all that are not at their end. */
  async status(spanMs: number): Promise<Status> {
    const troubles = await this.troubles();
    const since = new Date(Math.max(0, this.ports.clock.now() - spanMs)).toISOString();
    return {
      needs: troubles.map(({ need }) => need),
      runs: this.read(this.inOrder(troubles, since, Infinity), 'whole').map((run) => ({
        ...this.rowOf(run, troubles),
        outcomes: run.samples.map(({ outcome }) => outcome),
      })),
      workstations: this.ports.labNews.workstations(),
    };
  }

  async run(key: string): Promise<RunPage> {
    const troubles = await this.troubles();
    const run = readRun(this.ports, key, 'whole');
    if (!run)
      throw new Failure(
        'unknown-run',
        'This run is no longer listed. Look for its samples under Records.',
        'input',
      );
    return {
      ...this.rowOf(run, troubles),
      needs: needsOf(key, troubles),
      ...detailsOf(this.ports.ledger, run),
    };
  }

  keyOf(mention: RunMention): string | null {
    return this.keys.of(mention);
  }

  /** One that has ended meanwhile, or that a colleague has acknowledged, is no error. */
  async acknowledge(ids: readonly string[]): Promise<void> {
    const needs = (await this.needs()).filter(({ id }) => ids.includes(id));
    if (needs.length === 0) return;
    const { ledger } = this.ports;
    ledger.transaction(() => {
      for (const { id, title, message, code, canAcknowledge } of needs) {
        if (!canAcknowledge)
          throw new Failure('not-possible', `“${title}” stays until it is put right. ${message}`, 'input');
        if (ledger.run('INSERT OR IGNORE INTO acknowledged VALUES (?)', id) > 0)
          ledger.record({ type: 'acknowledged', data: { code, message } });
      }
    });
    this.changed.emit();
  }

  /** The paths of the saved folders that no process is watching. */
  unwatched(): string[] {
    return this.folders().flatMap((folder) => (folder.saved && !isWatched(folder) ? folder.path : []));
  }

  private folders(): Folder[] {
    const { service } = this.ports.settings.current();
    return new FolderStore(this.ports.ledger)
      .all()
      .filter((folder) => !service || folder.service === serviceKey(service));
  }

  private async troubles(): Promise<Trouble[]> {
    const { ports, keys } = this;
    const { ledger } = ports;
    const failure = ports.failure();
    const first = failure ? [{ need: needOfFailure(failure), keys: [] }] : [];
    if (ledger.failure()) return first;
    const scene = { ...ports, keys, watched: this.folders(), inHand: submissionsInHand(ledger) };
    return [...first, ...(await findTroubles(scene, this.willWatch))];
  }

  private inOrder(troubles: readonly Trouble[], since: string, most: number): string[] {
    const inHand = submissionsInHand(this.ports.ledger).map(({ id }) => id);
    const keys = new Set([...troubles.flatMap((own) => own.keys), ...this.keys.unfinished(inHand)]);
    for (const key of this.keys.newest(since)) {
      if (keys.size >= most) break;
      keys.add(key);
    }
    return [...keys].slice(0, most);
  }

  private read(keys: readonly string[], detail: Detail): Run[] {
    return keys.flatMap((key) => readRun(this.ports, key, detail) ?? []);
  }

  private rowOf(run: Run, troubles: readonly Trouble[]): RunRow {
    return rowOf(run, needsOf(run.key, troubles), this.ports.clock.now());
  }
}

function needsOf(key: string, troubles: readonly Trouble[]): Need[] {
  return troubles.flatMap(({ need, keys }) => (keys.includes(key) ? need : []));
}
