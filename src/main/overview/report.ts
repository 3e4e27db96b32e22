/** A month's samples, repeats and turnaround, from the ledger. The service is asked only briefly, and may be away. */
import { expiresSoon } from '../../shared/credits';
import type { ExpiringCredits, MonthReport } from '../../shared/report';
import { parseServiceTime } from '../../shared/service/responses';
import type { Account } from '../account/account';
import type { Auth } from '../auth/auth';
import { idRow } from '../ledger/columns';
import { ENDED } from '../ledger/sql-lists';
import type { Ledger } from '../ledger/ledger';
import type { Records } from '../records/records';
import type { Clock } from '../support/clock';
import { saveExport } from '../support/export-file';
import { reportCsv } from './report-csv';
import { countsOf, repeatsOf, turnaroundOf } from './report-figures';
import { samplesTouching, turnaroundSeconds, type Entry } from './report-samples';

type ReportPorts = { ledger: Ledger; auth: Auth; account: Account; records: Records; clock: Clock };

const CREDITS_WITHIN_MS = 3000;

/** The month's own analyses may since have been withdrawn, and a later one that is under way may correct them. */
const MAY_HAVE_CHANGED = `SELECT id FROM submission_facts WHERE created_at >= ? AND job_id IS NOT NULL
  AND (created_at < ? OR coalesce(job_status, '') NOT IN ${ENDED})`;

export class Reports {
  constructor(private readonly ports: ReportPorts) {}

  /** `month` is YYYY-MM, by the local calendar. */
  async of(month: string): Promise<MonthReport> {
    const { ledger, records } = this.ports;
    const start = new Date(`${month}-01T00:00`);
    const from = start.toISOString();
    const until = new Date(start.getFullYear(), start.getMonth() + 1).toISOString();
    const [isFresh, credits] = await Promise.all([
      records.refresh(ledger.all(idRow, MAY_HAVE_CHANGED, from, until)),
      this.expiringCredits(),
    ]);
    const touched = samplesTouching(ledger, from, until);
    const isOfMonth = ({ plan }: Entry): boolean => plan.queuedAt >= from && plan.queuedAt < until;
    const own = touched.filter(({ entries: [first] }) => first && isOfMonth(first));
    const seconds = new Map<string, number | null>();
    const turnaround = turnaroundOf(own, (id) => {
      if (!seconds.has(id)) seconds.set(id, turnaroundSeconds(ledger, id));
      return seconds.get(id) ?? null;
    });
    const repeats = repeatsOf(touched, isOfMonth);
    return { month, samples: own.length, counts: countsOf(own), repeats, turnaround, credits, isFresh };
  }

  /** Gives the full path. */
  saveCsv(report: MonthReport, path: string): Promise<string> {
    return saveExport('report', path, reportCsv(report));
  }

  private async expiringCredits(): Promise<ExpiringCredits> {
    const { auth, account, clock } = this.ports;
    const owner = await auth.current().catch(() => null);
    const unknown = { state: 'unknown', email: owner?.email ?? null, seenAt: null, expiring: null } as const;
    if (!owner) return unknown;
    const fresh = await account
      .credits(owner, { signal: AbortSignal.timeout(CREDITS_WITHIN_MS) })
      .catch(() => null);
    const known = account.knownCredits(owner);
    if (!known) return unknown;
    return {
      state: fresh ? 'current' : 'last-seen',
      email: owner.email,
      seenAt: known.fetchedAt,
      expiring: known.credits
        .filter((credit) => expiresSoon(credit, clock.now()))
        .map(({ sample_type: sampleType, remaining_count: left, expiration }) => ({
          sampleType,
          left,
          expiresAt: parseServiceTime(expiration).toISOString(),
        })),
    };
  }
}
