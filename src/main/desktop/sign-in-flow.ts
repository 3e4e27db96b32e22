import type { Auth } from '../auth/auth';
import { Emitter } from '../support/emitter';

type Attempt = { stop: AbortController; url: string | null; ended: Promise<unknown> };

/** The one sign-in that the window has under way. */
export class SignInFlow {
  readonly changed = new Emitter();
  /** What there is to say of the last sign-in. */
  remark: { email: string; message: string } | null = null;
  private attempt: Attempt | null = null;

  constructor(private readonly openBrowser: (url: string) => Promise<void>) {}

  get underWay(): boolean {
    return this.attempt !== null;
  }

  get address(): string | null {
    return this.attempt?.url ?? null;
  }

  /** Replaces a sign-in that is under way, once that has freed the redirect port. */
  begin(auth: Auth, switchUser: boolean): Promise<'signed-in' | 'cancelled'> {
    const earlier = this.cancel();
    const attempt: Attempt = { stop: new AbortController(), url: null, ended: earlier };
    const outcome = earlier
      .then(() => this.run(auth, switchUser, attempt))
      .finally(() => {
        if (this.attempt === attempt) this.attempt = null;
        this.changed.emit();
      });
    attempt.ended = outcome.catch(() => undefined);
    this.attempt = attempt;
    this.changed.emit();
    return outcome;
  }

  async reopen(): Promise<void> {
    if (this.address) await this.openBrowser(this.address);
  }

  async cancel(): Promise<void> {
    const { attempt } = this;
    attempt?.stop.abort();
    await attempt?.ended;
  }

  private async run(auth: Auth, switchUser: boolean, attempt: Attempt): Promise<'signed-in' | 'cancelled'> {
    const { signal } = attempt.stop;
    let done: Promise<unknown> | undefined;
    try {
      signal.throwIfAborted();
      const signIn = await auth.beginSignIn({ switchUser, signal });
      done = signIn.done;
      attempt.url = signIn.url;
      // On some desktops the browser's launcher returns only when the browser closes.
      await Promise.race([done, this.openBrowser(signIn.url)]);
      const owner = await signIn.done;
      const message = signIn.remarkOn(owner);
      this.remark = message === null ? null : { email: owner.email, message };
      return 'signed-in';
    } catch (error) {
      if (signal.aborted) return 'cancelled';
      attempt.stop.abort();
      await done?.catch(() => undefined);
      throw error;
    }
  }
}
