import type { User } from '../../shared/service/responses';
import type { ServiceProfile } from '../../shared/settings';
import type { SignInEntry, SignInLapse, SignInStatus } from '../../shared/sign-in';
import { retrying } from '../http/retry';
import type { Transport } from '../http/transport';
import type { Secrets, SignIn, SignInKey } from '../secrets/secrets';
import { baseUrlOf, serviceKey } from '../settings/service-key';
import type { Settings } from '../settings/settings';
import type { Clock } from '../support/clock';
import { Emitter } from '../support/emitter';
import { Failure, needsSignIn } from '../support/errors';
import type { Log } from '../support/log';
import { AccessTokens } from './access-tokens';
import { beginBrowserSignIn, type SignInAttempt } from './browser-sign-in';
import { lapseFailure, lapseOf, signedOut } from './lapse';
import { ownerOf, type Owner, type TokenSource } from './owner';
import { exchangeCode, revoke } from './token-endpoint';

export type { Owner, SignInAttempt, TokenSource };

export type Auth = {
  current(): Promise<Owner | null>;
  requireOwner(): Promise<Owner>;
  tokensFor(owner: Owner): TokenSource;
  /** Uses no network, and sees what other processes have done. */
  isSignedIn(owner: Owner): Promise<boolean>;
  /** When this user's sign-in is expected to end, in milliseconds; null when there is none. */
  expectedEnd(owner: Owner): Promise<number | null>;
  /** Cancels an earlier attempt that is still waiting. */
  beginSignIn(options?: { switchUser?: boolean; signal?: AbortSignal }): Promise<SignInAttempt>;
  /** Signs out the current user, or the one given. Colleagues stay signed in for their queued work. */
  signOut(owner?: SignInKey): Promise<void>;
  /** Every sign-in that this computer holds, newest first. Uses no network. */
  stored(): Promise<SignInEntry[]>;
  /** From the first call on, `changed` also reports what other processes do. */
  status(): Promise<SignInStatus>;
  changed: Emitter;
  /** Call before closing the transport, so that a refresh under way can save its token. */
  close(): Promise<void>;
};

type AuthPorts = {
  settings: Pick<Settings, 'current' | 'service' | 'changed'>;
  transport: Transport;
  clock: Clock;
  log: Log;
  secrets: Secrets;
  identify: (accessToken: string, signal?: AbortSignal) => Promise<User>;
  record: (type: 'signed-in' | 'signed-out', data: Owner, atTheDesk?: string) => void;
  /** The email of whoever signed out since the last sign-in. */
  justSignedOut: () => string | null;
};

/** A usable sign-in, or the reason that there is none. */
type Standing = { signIn: SignIn; lapse?: undefined } | { signIn?: undefined; lapse: SignInLapse | null };

const WATCH_MS = 2_000;
const DAY_MS = 86_400_000;

const endOf = ({ signedInAt }: SignIn, { signInDays }: ServiceProfile): number =>
  Date.parse(signedInAt) + signInDays * DAY_MS;

export function createAuth(ports: AuthPorts): Auth {
  const { settings, transport, clock, log, secrets, identify, record, justSignedOut } = ports;
  const changed = new Emitter();
  /** The standing last reported, against which the work of other processes shows. */
  let lastSeen: string | undefined;
  const announce = (): void => {
    lastSeen = undefined;
    changed.emit();
  };
  const tokens = new AccessTokens({ transport, secrets, clock, log, onLapse: announce });
  const unsubscribe = settings.changed.on(announce);
  let attempt: { cancel: AbortController; over: Promise<unknown> } | null = null;
  let watcher: NodeJS.Timeout | undefined;
  let closed = false;

  /** The profile in use, if it is this owner's: a token goes only to the service that issued it. */
  function profileOf(owner: Owner): ServiceProfile | null {
    const { service } = settings.current();
    return service && serviceKey(service) === owner.service ? service : null;
  }

  async function standingOf(find: () => Promise<SignIn | null>): Promise<Standing> {
    try {
      const found = await find();
      if (!found) return { lapse: null };
      if (tokens.isRevoked(found)) return { lapse: lapseOf({ ...found, place: 'revoked' }) };
      return (await secrets.hasToken(found)) ? { signIn: found } : { lapse: lapseOf(found) };
    } catch (error) {
      if (!needsSignIn(error)) throw error;
      return { lapse: { reason: 'unreadable', email: null, message: error.message } };
    }
  }

  function currentStanding(profile = settings.current().service): Promise<Standing> {
    return standingOf(async () => profile && secrets.current(serviceKey(profile)));
  }

  function fingerprint({ signIn, lapse }: Standing): string {
    return signIn ? `${signIn.id} ${signIn.place}` : (lapse?.message ?? '');
  }

  async function lookForChange(): Promise<void> {
    const seen = fingerprint(await currentStanding());
    if (seen === lastSeen || closed) return;
    lastSeen = seen;
    changed.emit();
  }

  async function finishSignIn(profile: ServiceProfile, code: string, verifier: string, signal: AbortSignal) {
    const briefly = { clock, signal, patience: 'brief' } as const;
    const grant = await retrying(() => exchangeCode({ transport, profile, signal }, code, verifier), briefly);
    if (!grant.refreshToken) {
      const message = `The sign-in server gave no refresh token, so the sign-in would not last. Ask the service to allow refresh tokens for client ID ${profile.clientId}.`;
      throw new Failure('sign-in-failed', message);
    }
    const service = serviceKey(profile);
    const user = await retrying(() => {
      // `identify` asks whichever service is set up now.
      if (serviceKey(settings.service()) === service) return identify(grant.accessToken, signal);
      throw new Failure(
        'sign-in-cancelled',
        'The service was changed during sign-in. Sign in again.',
        'sign-in',
      );
    }, briefly);
    signal.throwIfAborted();
    const owner = { service, userId: user.id, email: user.email };
    const name = `${user.first_name} ${user.last_name}`.trim();
    const signedInAt = new Date(clock.now()).toISOString();
    const signIn = await secrets.add({ ...owner, name, signedInAt }, grant.refreshToken);
    tokens.keep(signIn, grant);
    record('signed-in', owner, owner.email);
    log.info('Signed in', { userId: user.id, storage: signIn.place });
    announce();
    return owner;
  }

  return {
    changed,

    async current() {
      const { signIn } = await currentStanding();
      return signIn ? ownerOf(signIn) : null;
    },

    async requireOwner() {
      const { signIn, lapse } = await currentStanding(settings.service());
      if (signIn) return ownerOf(signIn);
      throw lapse ? lapseFailure(lapse) : signedOut();
    },

    tokensFor: (owner) => ({
      async accessToken(signal) {
        const profile = profileOf(owner);
        if (profile) return tokens.get(owner, profile, signal);
        const message = `This work belongs to ${owner.email} at another service. Set Readlift back to that service to go on.`;
        throw new Failure('other-service', message, 'sign-in');
      },
      rejected(token) {
        tokens.forget(owner, token);
      },
    }),

    async isSignedIn(owner) {
      return profileOf(owner) !== null && (await standingOf(() => secrets.find(owner))).signIn !== undefined;
    },

    async expectedEnd(owner) {
      const profile = profileOf(owner);
      const { signIn } = await standingOf(() => secrets.find(owner));
      return profile && signIn ? endOf(signIn, profile) : null;
    },

    async beginSignIn({ switchUser = false, signal: callers } = {}) {
      const profile = settings.service();
      const earlier = attempt;
      earlier?.cancel.abort();
      const cancel = new AbortController();
      const signal = AbortSignal.any(callers ? [callers, cancel.signal] : [cancel.signal]);
      const finish = (code: string, verifier: string) => finishSignIn(profile, code, verifier, signal);
      const beginning = Promise.resolve(earlier?.over)
        .then(() => secrets.checkWritable())
        .then(async () => {
          // The browser's cookie outlives a sign-out, and would bring the same user back unasked.
          const leaver = (switchUser ? (await currentStanding()).signIn?.email : null) ?? justSignedOut();
          const asksAfresh = switchUser || leaver !== null;
          return beginBrowserSignIn({ profile, switchUser: asksAfresh, leaver, clock, signal, finish });
        });
      attempt = { cancel, over: beginning.then(({ done }) => done).catch(() => undefined) };
      return beginning;
    },

    async signOut(owner) {
      const signIn = await (owner ? secrets.find(owner) : secrets.current(serviceKey(settings.service())));
      if (!signIn) return;
      const token = await secrets.readToken(signIn);
      const { service } = settings.current();
      const atTheDesk = service && (await secrets.current(serviceKey(service)));
      await secrets.remove(signIn);
      tokens.forget(signIn);
      record('signed-out', ownerOf(signIn), atTheDesk?.email);
      announce();
      const profile = profileOf(signIn);
      const revoked = token !== null && profile !== null && (await revoke({ transport, profile }, token));
      log.info('Signed out', { userId: signIn.userId, revoked });
    },

    async stored() {
      const entries = (await secrets.all()).map(async (signIn): Promise<SignInEntry> => {
        const { service, name, signedInAt } = signIn;
        const entry = { ...ownerOf(signIn), baseUrl: baseUrlOf(service), name, signedInAt };
        if (!profileOf(signIn)) return { ...entry, standing: 'other-service' };
        if (!(await standingOf(() => Promise.resolve(signIn))).signIn)
          return { ...entry, standing: 'lapsed' };
        return { ...entry, standing: signIn.current ? 'current' : 'background' };
      });
      return (await Promise.all(entries)).reverse();
    },

    async status() {
      const profile = settings.current().service;
      const standing = await currentStanding(profile);
      lastSeen ??= fingerprint(standing);
      if (!closed)
        watcher ??= setInterval(() => void lookForChange().catch(() => undefined), WATCH_MS).unref();
      if (!profile) return { state: 'not-configured' };
      if (!standing.signIn)
        return { state: 'signed-out', lapse: standing.lapse, storage: await secrets.storage() };
      const { userId, email, name, signedInAt, place } = standing.signIn;
      const expectedEnd = new Date(endOf(standing.signIn, profile)).toISOString();
      const storage = place === 'revoked' ? 'memory' : place;
      return { state: 'signed-in', userId, email, name, signedInAt, expectedEnd, storage };
    },

    async close() {
      closed = true;
      clearInterval(watcher);
      unsubscribe();
      attempt?.cancel.abort();
      await Promise.all([attempt?.over, tokens.close()]);
    },
  };
}
