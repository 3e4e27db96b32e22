/** Looks at the credits after each submission of any process, and says once that they have run low. */
import { z } from 'zod';
import { creditsLeft } from '../../shared/account';
import { CREDIT_USES, creditsFor, creditUseOf, type CreditUse } from '../../shared/credits';
import { plural } from '../../shared/format';
import type { Credit } from '../../shared/service/responses';
import type { Owner } from '../auth/auth';
import { ownerRow } from '../auth/owner';
import { groupBy } from '../support/collections';
import { needsSignIn } from '../support/errors';
import type { WatchPorts } from '../watch/ports';
import type { NoticeStore } from './store';

/** While they are low, so that a top-up is seen even if the next run uses it all. */
const RECHECK_MS = 3_600_000;

const sentRow = ownerRow.extend({ sampleType: z.string(), labId: z.string().nullable() });

const keyOf = ({ service, userId }: Owner): string => `${service} ${userId}`;
const lowMark = (owner: Owner, use: CreditUse): string => `credits-low ${keyOf(owner)} ${use}`;

export class CreditLookout {
  private recheckedAt = -Infinity;

  constructor(
    private readonly ports: Pick<WatchPorts, 'ledger' | 'settings' | 'account' | 'clock'>,
    private readonly store: NoticeStore,
  ) {}

  async look(signal: AbortSignal): Promise<void> {
    const { ledger, settings, account, clock } = this.ports;
    if (settings.current().lowCredits === 0) return;
    const isRecheck = Math.abs(clock.now() - this.recheckedAt) >= RECHECK_MS;
    if (isRecheck) this.recheckedAt = clock.now();
    const upTo = ledger.eventsRecorded();
    const events = ledger.events(['submitted', 'link'], { after: this.store.mark('credits-checked') ?? 0 });
    const sent = groupBy(
      ledger.all(
        sentRow,
        `SELECT service, user_id AS userId, email, request ->> '$.run_options.sample_type' AS sampleType,
           request ->> 'lab_id' AS labId
         FROM submission_facts WHERE id IN (SELECT value FROM json_each(?))`,
        JSON.stringify(events.map(({ submissionId }) => submissionId)),
      ),
      keyOf,
    );
    if (sent.size === 0 && !isRecheck) return;
    const owners = ledger.all(
      ownerRow,
      'SELECT DISTINCT service, user_id AS userId, email FROM submission_facts',
    );
    for (const owner of owners) {
      const rows = sent.get(keyOf(owner)) ?? [];
      const isLow = CREDIT_USES.some((use) => this.store.mark(lowMark(owner, use)) !== null);
      if (rows.length === 0 && !(isLow && isRecheck)) continue;
      const credits = await account.credits(owner, { signal }).catch((error: unknown) => {
        // Whoever has signed out submits nothing more, and must not hold up the others' checks.
        if (needsSignIn(error)) return null;
        throw error;
      });
      const labs = account.known(owner)?.labs ?? [];
      const uses = rows.map(({ sampleType, labId }) =>
        creditUseOf(sampleType, labs.find(({ id }) => id === labId)?.force_experimental_design),
      );
      if (credits) this.judge(owner, credits, uses);
    }
    if (sent.size > 0) this.store.setMark('credits-checked', upTo);
  }

  private judge(owner: Owner, credits: Credit[], used: CreditUse[]): void {
    const { ledger, settings, clock } = this.ports;
    const leftFor = (use: CreditUse): number => creditsLeft(creditsFor(credits, [use]), clock.now());
    const low = CREDIT_USES.filter((use) => leftFor(use) < settings.current().lowCredits);
    ledger.transaction(() => {
      for (const use of CREDIT_USES) if (!low.includes(use)) this.store.clearMark(lowMark(owner, use));
      const news = used.filter((use) => low.includes(use) && this.store.mark(lowMark(owner, use)) === null);
      if (news.length === 0) return;
      for (const use of news) this.store.setMark(lowMark(owner, use), clock.now());
      const left = plural(Math.min(...news.map(leftFor)), 'credit');
      const message = `${owner.email} has ${left} left that may apply to samples like those just submitted. Ask your lab’s manager or the service for more.`;
      ledger.record({ type: 'credits-low', data: { ...owner, message } });
    });
  }
}
