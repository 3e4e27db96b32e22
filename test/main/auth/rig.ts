import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createAuth, type Auth } from '../../../src/main/auth/auth';
import { createNodeTransport } from '../../../src/main/http/node-transport';
import { openSecrets, type Keychain } from '../../../src/main/secrets/secrets';
import { openSettings } from '../../../src/main/settings/settings';
import { openConfFile } from '../../../src/main/settings/settings-file';
import { systemClock } from '../../../src/main/support/clock';
import { Emitter } from '../../../src/main/support/emitter';
import { createLog } from '../../../src/main/support/log';
import { user } from '../../../src/shared/service/responses';
import type { startOidc } from '../../support/peers/oidc';
import { scratchDir } from '../../support/scratch';
import { smallKeychain } from '../secrets/small-keychain';

type Oidc = Awaited<ReturnType<typeof startOidc>>;
type Options = { home?: string; keychain?: Keychain; tokenFile?: string };

/** Each of its two readings can be moved alone, as sleep and a corrected clock do. */
function movableClock() {
  const offset = { wall: 0, monotonic: 0 };
  const woken = new Emitter();
  return {
    now: () => systemClock.now() + offset.wall,
    monotonic: () => systemClock.monotonic() + offset.monotonic,
    sleep: (ms: number, signal?: AbortSignal) => woken.next(ms, signal),
    move(wallSeconds: number, monotonicSeconds = wallSeconds) {
      offset.wall += wallSeconds * 1000;
      offset.monotonic += monotonicSeconds * 1000;
    },
    endSleeps: () => {
      woken.emit();
    },
  };
}

/** Sign-in as one process has it. Two with the same folder and keychain stand for two processes. */
export async function openAuth(service: { env: NodeJS.ProcessEnv }, options: Options = {}) {
  const { home = scratchDir(), keychain = smallKeychain(), tokenFile } = options;
  const env = { ...service.env, READLIFT_TOKEN_FILE: tokenFile };
  const clock = movableClock();
  const settings = await openSettings({ home, env, openFile: openConfFile });
  const transport = createNodeTransport({ stallMs: () => 30_000 });
  const events: unknown[] = [];
  const auth = createAuth({
    settings,
    transport,
    clock,
    log: createLog(join(home, 'log')),
    secrets: openSecrets({ home, env, keychain, clock }),
    record: (type, data) => events.push([type, data.email]),
    justSignedOut: () => null,
    async identify(token) {
      const headers = { authorization: `Bearer ${token}` };
      return user.parse(await (await fetch(`${settings.service().baseUrl}/v1/users/me`, { headers })).json());
    },
  });
  onTestFinished(async () => {
    await auth.close();
    transport.close();
  });
  return { auth, clock, events, home, keychain, tokenFile };
}

export async function signIn(auth: Auth, oidc: Oidc, user = 'first') {
  const attempt = await auth.beginSignIn();
  await oidc.signIn(attempt.url, { user });
  return attempt.done;
}

/** Holds the next token request back until `release` is called. */
export function holdNextRefresh(oidc: Oidc) {
  return new Promise<{ release: () => void }>((resolve) => {
    oidc.interceptNext('/oauth2/token', (_response, release) => {
      resolve({ release });
    });
  });
}
