import { randomUUID } from 'node:crypto';
import type { SignInStorage } from '../../shared/sign-in';
import { systemClock, type Clock } from '../support/clock';
import { realPathSync } from '../support/files';
import { absolutePath } from '../support/paths';
import { withLock } from '../support/lock';
import { Attempts } from './attempts';
import { systemKeychain, type Keychain } from './keychain';
import { digest, KeychainVault } from './keychain-vault';
import { Roster, type RosterContents, type SignIn } from './roster';

export type { Keychain, SignIn };
export type SignInKey = Pick<SignIn, 'service' | 'userId'>;
type NewSignIn = SignInKey & Pick<SignIn, 'email' | 'name' | 'signedInAt'>;
type SecretsOptions = { home: string; env: NodeJS.ProcessEnv; keychain?: Keychain; clock?: Clock };

/** This process's copy of a refresh token. `unsaved` means that no other copy exists. */
type Held = { token: string; revision: string; unsaved: boolean };

export function openSecrets(options: SecretsOptions): Secrets {
  return new Secrets(options);
}

/** Who is signed in, and their refresh tokens: in the token file, else the keychain, else memory. */
export class Secrets {
  private readonly home: string;
  private readonly usesFile: boolean;
  private readonly roster: Roster;
  private readonly vault: KeychainVault;
  private readonly reads: Attempts<string>;
  private readonly writes: Attempts<true>;
  /** By sign-in id. */
  private readonly held = new Map<string, Held>();
  private keychainWorks = false;

  constructor({ home, env, keychain = systemKeychain, clock = systemClock }: SecretsOptions) {
    const tokenFile = env.READLIFT_TOKEN_FILE?.trim();
    this.home = home;
    this.usesFile = Boolean(tokenFile);
    this.roster = new Roster(home, tokenFile ? absolutePath(tokenFile) : null);
    this.vault = new KeychainVault(keychain);
    this.reads = new Attempts(clock);
    this.writes = new Attempts(clock);
  }

  /** Where a sign-in made now would be kept. */
  async storage(): Promise<SignInStorage> {
    if (this.usesFile) return 'file';
    if (!this.keychainWorks) {
      await this.writes.run('probe', async () => {
        await this.vault.probe(`probe-${digest(this.home)}`);
        this.keychainWorks = true;
        if ((await this.roster.read()).discarded.length > 0) await this.update(() => undefined);
        return true;
      });
    }
    return this.keychainWorks ? 'keychain' : 'memory';
  }

  /** Throws when a sign-in could not be recorded, so that nobody is sent to the browser in vain. */
  checkWritable(): Promise<void> {
    return this.roster.check();
  }

  async all(): Promise<SignIn[]> {
    return (await this.roster.read()).signIns;
  }

  async current(service: string): Promise<SignIn | null> {
    const { signIns } = await this.roster.read();
    return signIns.find((signIn) => signIn.service === service && signIn.current) ?? null;
  }

  async find(key: SignInKey): Promise<SignIn | null> {
    return (await this.roster.read()).signIns.find((signIn) => isSame(signIn, key)) ?? null;
  }

  /** Asks the keychain only when this process has no copy. A token that could not be saved is tried again. */
  async hasToken(signIn: SignIn): Promise<boolean> {
    const held = this.heldFor(signIn);
    if (held?.unsaved) await this.writes.run(signIn.id, () => this.saveLate(signIn));
    return held !== null || (await this.readToken(signIn)) !== null;
  }

  /** The newest refresh token. The copy in memory stands in when the keychain has been locked since. */
  async readToken(signIn: SignIn): Promise<string | null> {
    const held = this.heldFor(signIn);
    if (held?.unsaved) return held.token;
    if (signIn.place !== 'keychain') return signIn.refreshToken ?? null;
    const token = await this.reads.run(signIn.revision, () => this.vault.read(this.accountOf(signIn)));
    if (token === null) return held?.token ?? null;
    // A slow read must not replace a newer token that arrived meanwhile.
    const now = this.held.get(signIn.id);
    if (!now?.unsaved) this.held.set(signIn.id, { token, revision: signIn.revision, unsaved: false });
    return token;
  }

  /** Makes this user the current one of the service. Colleagues stay stored. */
  add(details: NewSignIn, token: string): Promise<SignIn> {
    return this.update(async (roster) => {
      const id = randomUUID();
      const signIn: SignIn = { ...details, id, revision: id, current: true, place: 'memory' };
      roster.signIns = roster.signIns.filter((other) => !isSame(other, details));
      for (const other of roster.signIns) if (other.service === details.service) other.current = false;
      roster.signIns.push(signIn);
      roster.discarded = roster.discarded.filter((account) => account !== this.accountOf(details));
      this.held.set(id, await this.store(signIn, token));
      return signIn;
    });
  }

  /** Keeps a rotated token, in memory if nowhere else, unless its user has signed out meanwhile. */
  async rotate(signIn: SignIn, token: string): Promise<void> {
    let { revision } = signIn;
    try {
      await this.update(async ({ signIns }) => {
        const stored = signIns.find(({ id }) => id === signIn.id);
        if (!stored) return;
        revision = stored.revision;
        this.held.set(signIn.id, await this.store(stored, token));
      });
    } catch {
      this.held.set(signIn.id, { token, revision, unsaved: true });
    }
  }

  /** Wipes a token that the service refused, and remembers whose it was. A newer token is left alone. */
  markRevoked(signIn: SignIn): Promise<void> {
    return this.update((roster) => {
      const stored = roster.signIns.find(({ revision }) => revision === signIn.revision);
      if (!stored) return;
      this.discardToken(roster, stored);
      stored.place = 'revoked';
    });
  }

  remove(key: SignInKey): Promise<void> {
    return this.update((roster) => {
      for (const stored of roster.signIns) if (isSame(stored, key)) this.discardToken(roster, stored);
      roster.signIns = roster.signIns.filter((stored) => !isSame(stored, key));
    });
  }

  async withRefreshLock<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    return withLock(await this.roster.lockPath('refresh'), work, signal);
  }

  private heldFor(signIn: SignIn): Held | null {
    const held = this.held.get(signIn.id);
    return held?.revision === signIn.revision && signIn.place !== 'revoked' ? held : null;
  }

  private async store(signIn: SignIn, token: string): Promise<Held> {
    if (this.usesFile) {
      signIn.refreshToken = token;
      signIn.place = 'file';
    } else {
      const writing = this.vault.write(this.accountOf(signIn), token);
      this.keychainWorks = await writing.then(
        () => true,
        () => false,
      );
      signIn.place = this.keychainWorks ? 'keychain' : 'memory';
    }
    const unsaved = signIn.place === 'memory';
    // Only a saved token gets a new revision, so that trying again in vain changes nothing.
    if (!unsaved) signIn.revision = randomUUID();
    return { token, revision: signIn.revision, unsaved };
  }

  private async saveLate(signIn: SignIn): Promise<true | null> {
    const saved = await this.update(async ({ signIns }) => {
      const stored = signIns.find(({ id }) => id === signIn.id);
      if (!stored) return null;
      const held = this.heldFor(stored);
      return held?.unsaved ? this.store(stored, held.token) : null;
    });
    if (saved?.unsaved !== false) return null;
    // A rotation may have replaced the token since.
    if (this.held.get(signIn.id)?.token === saved.token) this.held.set(signIn.id, saved);
    return true;
  }

  private discardToken(roster: RosterContents, signIn: SignIn): void {
    this.held.delete(signIn.id);
    delete signIn.refreshToken;
    if (!this.usesFile) roster.discarded = [...new Set([...roster.discarded, this.accountOf(signIn)])];
  }

  /** Every change ends by deleting the keychain entries that are no longer wanted. */
  private update<T>(change: (roster: RosterContents) => T | Promise<T>): Promise<T> {
    return this.roster.update(async (roster) => {
      const result = await change(roster);
      try {
        for (const account of [...roster.discarded]) {
          await this.vault.remove(account);
          roster.discarded.shift();
        }
      } catch {
        // Locked or absent. Nothing points at these entries any more, and they stay listed for next time.
        this.keychainWorks = false;
      }
      return result;
    });
  }

  private accountOf({ service, userId }: SignInKey): string {
    return digest(JSON.stringify([realPathSync(this.home), service, userId]));
  }
}

function isSame(a: SignInKey, b: SignInKey): boolean {
  return a.service === b.service && a.userId === b.userId;
}
