/** With no lab folder, two workstations can post at the same moment. All that can be done then is to tell a person. */
import { hasFailed } from '../../../shared/service/enums';
import { Failure } from '../../support/errors';
import type { Tools } from '../ports';
import { listUnderAnyName, withSameReads } from './namesakes';

/** When to look, counted from the post. The service may list the other job, or its inputs, late. */
const LOOKS_MS = [0, 3000, 10_000, 30_000, 120_000, 600_000];
const LOOK_LIMIT_MS = 30_000;
/** How long a look may delay the end of a command. */
const LAST_LOOK_MS = 2000;

export class DoubleLookout {
  private readonly due = new Map<string, number[]>();
  private readonly looking = new Map<string, { done: Promise<void>; stopper: AbortController }>();

  constructor(private readonly tools: () => Tools) {}

  /** Schedules the looks for a submission that has just got its job. */
  expect(id: string): void {
    const { labFolder, store, transfer } = this.tools();
    if (labFolder.isSet() || store.get(id).status.again) return;
    const now = transfer.clock.monotonic();
    this.due.set(
      id,
      LOOKS_MS.map((ms) => now + ms),
    );
  }

  /** Starts the looks that are due, and does nothing if none is. */
  look(): void {
    const now = this.tools().transfer.clock.monotonic();
    for (const [id, times] of this.due) {
      const later = times.filter((time) => time > now);
      if (later.length === times.length || this.looking.has(id)) continue;
      if (later.length > 0) this.due.set(id, later);
      else this.due.delete(id);
      const stopper = new AbortController();
      const done = this.lookFor(id, AbortSignal.any([stopper.signal, AbortSignal.timeout(LOOK_LIMIT_MS)]))
        .catch((error: unknown) => {
          const code = error instanceof Failure ? error.code : 'stopped';
          this.tools().log.warn('Could not look for a double', { submission: id, code });
        })
        .finally(() => this.looking.delete(id));
      this.looking.set(id, { done, stopper });
    }
  }

  async finish(): Promise<void> {
    this.look();
    const looks = [...this.looking.values()];
    const timer = setTimeout(() => {
      for (const { stopper } of looks) stopper.abort();
    }, LAST_LOOK_MS);
    await Promise.all(looks.map(({ done }) => done));
    clearTimeout(timer);
  }

  private async lookFor(id: string, signal: AbortSignal): Promise<void> {
    const tools = this.tools();
    const { ledger, store } = tools;
    const { owner, status } = store.get(id);
    // A full disk undid the record of its job, which would now be taken for another's. Settling looks anew.
    if (status.jobId === null) return;
    const asker = { ...tools, id, client: tools.clientFor(owner), signal };
    const { own, others } = await listUnderAnyName(asker);
    const live = [...own, ...others].filter((job) => !hasFailed(job.job_status));
    const { same } = await withSameReads(asker, live);
    // A job of this ledger's own may not be bound to its submission yet.
    if (store.postingRivals(store.get(id)).length > 0) return;
    const otherJobIds = same.filter((jobId) => !store.isBound(owner.service, jobId));
    if (otherJobIds.length === 0) return;
    this.due.delete(id);
    const message = `Besides its analysis ${status.jobId}, the service has another with this name and these files (${otherJobIds.join(', ')}), which was not sent from here. Each costs credits: ask the service about the extra one. To prevent this, give all workstations one lab folder in Settings.`;
    ledger.durably(() => {
      ledger.record({ type: 'sent-twice', submissionId: id, data: { otherJobIds, message } });
    });
    store.written.emit();
  }
}
