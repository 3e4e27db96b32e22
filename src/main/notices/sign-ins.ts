/** Records the troubles with sign-ins that leave no event of their own. */
import { RENEWAL_WARNING_MS } from '../../shared/sign-in';
import { plural } from '../../shared/format';
import type { Auth, Owner } from '../auth/auth';
import { ownerRow } from '../auth/owner';
import { FAILED } from '../ledger/sql-lists';
import type { Ledger } from '../ledger/ledger';
import type { Submissions } from '../submissions/submissions';
import type { Clock } from '../support/clock';
import { FolderStore } from '../watch/folders/store';
import { lapseMark, type NoticeStore } from './store';

const DAY_MS = 86_400_000;
const LOOK_EVERY_MS = 60_000;

const AWAITING_RESULTS = `SELECT DISTINCT service, user_id AS userId, email
  FROM deliveries CROSS JOIN submission_facts ON id = submission_id
  WHERE deliveries.state != 'saved' AND job_id IS NOT NULL AND coalesce(job_status, '') NOT IN ${FAILED}`;

export class SignInLookout {
  private lookedAt = -Infinity;
  /** Lapses that this process has recorded, and that have not ended. */
  private readonly recorded = new Set<string>();

  constructor(
    private readonly ports: { ledger: Ledger; auth: Auth; submissions: Submissions; clock: Clock },
    private readonly store: NoticeStore,
  ) {
    ports.auth.changed.on(() => {
      this.lookedAt = -Infinity;
    });
  }

  async look(): Promise<void> {
    const { ledger, auth, clock } = this.ports;
    await this.findWaitingWork();
    if (Math.abs(clock.now() - this.lookedAt) < LOOK_EVERY_MS) return;
    this.lookedAt = clock.now();
    const folders = new FolderStore(ledger)
      .all()
      .filter(({ saved, scan }) => saved || scan?.pid === process.pid);
    const owners = [await auth.current(), ...folders.map(({ owner }) => owner)];
    for (const [mark, owner] of new Map(owners.map((owner) => [lapseMark(owner), owner]))) {
      const end = owner && (await auth.expectedEnd(owner));
      if (!owner || end === null) continue;
      // A lapse can end with no new sign-in, as when a keychain is unlocked.
      if (this.store.mark(mark) !== null) this.store.clearMark(mark);
      this.warnOfEnd(owner, end);
    }
  }

  private async findWaitingWork(): Promise<void> {
    const { ledger, auth, submissions } = this.ports;
    const waiting = [
      ...submissions.awaitingSignIn().map((owner) => ({ owner, what: 'Queued work is' })),
      ...ledger.all(ownerRow, AWAITING_RESULTS).map((owner) => ({ owner, what: 'Results are' })),
    ];
    for (const { owner, what } of waiting) {
      const mark = lapseMark(owner);
      if ((this.recorded.has(mark) && this.store.mark(mark) !== null) || (await auth.isSignedIn(owner)))
        continue;
      this.recorded.add(mark);
      const message = `${what} waiting for ${owner.email} to sign in. Nothing is lost meanwhile.`;
      ledger.record({ type: 'sign-in-needed', data: { ...owner, message } });
    }
  }

  private warnOfEnd(owner: Owner, end: number): void {
    const { ledger, clock } = this.ports;
    const now = clock.now();
    if (end - now > RENEWAL_WARNING_MS) return;
    const mark = `ending ${owner.service} ${owner.userId}`;
    ledger.transaction(() => {
      const last = this.store.mark(mark) ?? -Infinity;
      // The end is an estimate: a sign-in that outlives it is not warned of for ever.
      if (Math.abs(now - last) < DAY_MS || (now > end && last >= end - RENEWAL_WARNING_MS)) return;
      this.store.setMark(mark, now);
      const when =
        now > end ? 'at any moment' : `within ${plural(Math.max(1, Math.ceil((end - now) / DAY_MS)), 'day')}`;
      const message = `The sign-in of ${owner.email} is expected to end ${when}. Sign in again now, so that no run has to wait.`;
      ledger.record({ type: 'sign-in-ending', data: { ...owner, message } });
    });
  }
}
