import type { ServiceConnection } from '../../shared/settings';
import { RequestFailure, type Transport } from '../http/transport';
import type { Secrets, SignIn } from '../secrets/secrets';
import { unlessAborted } from '../support/abort';
import type { Clock } from '../support/clock';
import type { Log } from '../support/log';
import { lapseFailure, lapseOf, signedOut } from './lapse';
import type { Owner } from './owner';
import { InvalidGrant, refreshGrant, revoke, type Grant } from './token-endpoint';

const REFRESH_AHEAD_MS = 300_000;
const SHORTEST_USE_MS = 500;
const RETRY_AHEAD_MS = 15_000;
/** How long a sign-out in another process can go unnoticed. */
const RECHECK_MS = 1_000;
const CLOSE_WAIT_MS = 5_000;

type Moment = { wall: number; monotonic: number };
type Cached = {
  token: string;
  signInId: string;
  received: Moment;
  checked: Moment;
  lifetimeMs: number;
  refreshAfterMs: number;
};
type Ports = { transport: Transport; secrets: Secrets; clock: Clock; log: Log; onLapse(): void };

/** Each user's access token, kept in memory and refreshed by one request at a time. */
export class AccessTokens {
  private readonly cache = new Map<string, Cached>();
  private readonly renewals = new Map<string, Promise<string>>();
  private readonly closing = new AbortController();
  private readonly closed = new AbortController();
  /** Refresh tokens known to be dead, for when that cannot be written down. */
  private readonly revoked = new Set<string>();

  constructor(private readonly ports: Ports) {}

  async get(owner: Owner, profile: ServiceConnection, signal?: AbortSignal): Promise<string> {
    signal?.throwIfAborted();
    const key = keyOf(owner);
    const cached = this.cache.get(key);
    if (cached && this.isFresh(cached) && this.since(cached.checked) < RECHECK_MS) return cached.token;
    // The renewal belongs to no caller: stopping it midway could lose a rotated token.
    const renewal =
      this.renewals.get(key) ?? this.renew(owner, profile).finally(() => this.renewals.delete(key));
    this.renewals.set(key, renewal);
    const token = await unlessAborted(renewal, signal);
    // It may have been rejected while this call waited.
    return this.cache.get(key)?.token === token ? token : this.get(owner, profile, signal);
  }

  keep(signIn: SignIn, { accessToken, lifetimeMs }: Grant): void {
    const now = this.moment();
    const refreshAfterMs = Math.max(SHORTEST_USE_MS, lifetimeMs - Math.min(REFRESH_AHEAD_MS, lifetimeMs / 2));
    const times = { received: now, checked: now, lifetimeMs, refreshAfterMs };
    this.cache.set(keyOf(signIn), { token: accessToken, signInId: signIn.id, ...times });
  }

  /** With a token, only if it is still the cached one: many requests may report the same. */
  forget(owner: Owner, token?: string): void {
    const key = keyOf(owner);
    if (token === undefined || this.cache.get(key)?.token === token) this.cache.delete(key);
  }

  isRevoked(signIn: SignIn): boolean {
    return signIn.place === 'revoked' || this.revoked.has(signIn.revision);
  }

  /** Gives a refresh that is under way a moment to save its token. */
  async close(): Promise<void> {
    this.closing.abort();
    const timer = setTimeout(() => {
      this.closed.abort();
    }, CLOSE_WAIT_MS);
    await Promise.allSettled(this.renewals.values());
    clearTimeout(timer);
  }

  private async renew(owner: Owner, profile: ServiceConnection): Promise<string> {
    const { id } = await this.requireSignIn(owner);
    const cached = this.cache.get(keyOf(owner));
    if (cached?.signInId !== id) this.forget(owner);
    else cached.checked = this.moment();
    if (cached?.signInId === id && this.isFresh(cached)) return cached.token;
    try {
      return await this.ports.secrets.withRefreshLock(
        () => this.refresh(owner, profile),
        this.closing.signal,
      );
    } catch (error) {
      // An early refresh that fails is no reason to stop while the old token is still good.
      const old = this.cache.get(keyOf(owner));
      if (!(error instanceof RequestFailure) || !old || this.since(old.received) >= old.lifetimeMs)
        throw error;
      old.refreshAfterMs = Math.min(old.lifetimeMs, this.since(old.received) + RETRY_AHEAD_MS);
      return old.token;
    }
  }

  private async refresh(owner: Owner, profile: ServiceConnection): Promise<string> {
    const { secrets, transport, log } = this.ports;
    this.closing.signal.throwIfAborted();
    // Read again: whoever had the lock may have rotated the token.
    const signIn = await this.requireSignIn(owner);
    const token = await secrets.readToken(signIn);
    if (token === null) throw lapseFailure(lapseOf(signIn));
    let grant: Grant;
    try {
      grant = await refreshGrant({ transport, profile, signal: this.closed.signal }, token);
    } catch (error) {
      log.warn('Token refresh failed', { code: error instanceof RequestFailure ? error.code : 'refused' });
      if (!(error instanceof InvalidGrant)) throw error;
      this.forget(owner);
      this.revoked.add(signIn.revision);
      await secrets.markRevoked(signIn).catch(() => undefined);
      this.ports.onLapse();
      // Passes when the user signed in again while the old token was being refused.
      await this.requireSignIn(owner);
      return this.refresh(owner, profile);
    }
    const rotated = grant.refreshToken === token ? null : grant.refreshToken;
    if (rotated) await secrets.rotate(signIn, rotated);
    if (!(await secrets.find(owner))) {
      if (rotated) await revoke({ transport, profile }, rotated);
      throw signedOut(owner.email);
    }
    this.keep(signIn, grant);
    return grant.accessToken;
  }

  private async requireSignIn(owner: Owner): Promise<SignIn> {
    const signIn = await this.ports.secrets.find(owner);
    if (signIn && !this.isRevoked(signIn)) return signIn;
    this.forget(owner);
    throw signIn ? lapseFailure(lapseOf({ ...signIn, place: 'revoked' })) : signedOut(owner.email);
  }

  private isFresh(cached: Cached): boolean {
    return this.since(cached.received) < cached.refreshAfterMs;
  }

  private moment(): Moment {
    return { wall: this.ports.clock.now(), monotonic: this.ports.clock.monotonic() };
  }

  /** The longer of the two: the monotonic clock may stop during sleep, and the wall clock may be put back. */
  private since(then: Moment): number {
    const now = this.moment();
    return Math.max(now.wall - then.wall, now.monotonic - then.monotonic);
  }
}

function keyOf({ service, userId }: Owner): string {
  return JSON.stringify([service, userId]);
}
