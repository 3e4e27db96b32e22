import { z } from 'zod';
import { accountDetails, type AccountDetails } from '../../shared/account';
import type { CreditList } from '../../shared/credits';
import { credit, type Credit } from '../../shared/service/responses';
import type { Owner } from '../auth/auth';
import { retrying } from '../http/retry';
import { json } from '../ledger/columns';
import type { Ledger } from '../ledger/ledger';
import type { ClientFor } from '../service/client';
import type { Clock } from '../support/clock';
import { Failure } from '../support/errors';

/** Patience is `brief` unless told otherwise. */
type FetchOptions = { signal?: AbortSignal; patience?: 'brief' | 'endless' };

export type Account = {
  /** Asks the service, and saves a copy. */
  fetch(owner: Owner, options?: FetchOptions): Promise<AccountDetails>;
  /** The saved copy. */
  known(owner: Owner): AccountDetails | null;
  /** Every credit, spent and expired ones too, soonest to expire first. */
  credits(owner: Owner, options?: FetchOptions): Promise<Credit[]>;
  /** The saved copy. */
  knownCredits(owner: Owner): Omit<CreditList, 'stale'> | null;
  /** The credits or, when the service cannot be asked, the saved copy. */
  latestCredits(owner: Owner): Promise<CreditList>;
};

const accountRow = z.object({ details: json(accountDetails) });
const creditsRow = z.object({ credits: json(z.array(credit)), fetchedAt: z.string() });

export function createAccount({
  ledger,
  clientFor,
  clock,
}: {
  ledger: Ledger;
  clientFor: ClientFor;
  clock: Clock;
}): Account {
  const ask = <T>(work: () => Promise<T>, { signal, patience = 'brief' }: FetchOptions): Promise<T> =>
    retrying(work, { clock, signal, patience });
  const now = (): string => new Date(clock.now()).toISOString();

  async function credits(owner: Owner, options: FetchOptions = {}): Promise<Credit[]> {
    const client = clientFor(owner);
    const user = await ask(() => client.me(options.signal), options);
    const found = await ask(() => client.allCredits(user.billing_account_id, {}, options.signal), options);
    ledger.run(
      'INSERT OR REPLACE INTO credits VALUES (?, ?, ?, ?)',
      owner.service,
      owner.userId,
      JSON.stringify(found),
      now(),
    );
    return found;
  }

  const knownCredits: Account['knownCredits'] = ({ service, userId }) =>
    ledger.get(
      creditsRow,
      'SELECT credits, fetched_at AS fetchedAt FROM credits WHERE service = ? AND user_id = ?',
      service,
      userId,
    );

  return {
    async fetch(owner, options = {}) {
      const client = clientFor(owner);
      // Together, so that when one fails for good the other is not left retrying.
      const [user, labs] = await ask(
        () => Promise.all([client.me(options.signal), client.allLabs({}, options.signal)]),
        options,
      );
      ledger.run(
        'INSERT OR REPLACE INTO accounts (service, user_id, details, fetched_at) VALUES (?, ?, ?, ?)',
        owner.service,
        owner.userId,
        JSON.stringify({ user, labs }),
        now(),
      );
      return { user, labs };
    },

    known: ({ service, userId }) =>
      ledger.get(
        accountRow,
        'SELECT details FROM accounts WHERE service = ? AND user_id = ?',
        service,
        userId,
      )?.details ?? null,

    credits,
    knownCredits,

    async latestCredits(owner) {
      try {
        return { credits: await credits(owner), fetchedAt: now(), stale: null };
      } catch (error) {
        const saved = knownCredits(owner);
        if (!saved || !(error instanceof Failure)) throw error;
        return { ...saved, stale: error.message };
      }
    },
  };
}
