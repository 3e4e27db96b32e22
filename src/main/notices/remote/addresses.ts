/**
 * The two secret addresses, in a file of their own that only its owner can read. The keychain would not do:
 * a server has none, and a locked one is among the things that an alert must tell of.
 */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { REMOTE_LABELS, REMOTE_TARGETS, type RemotePatch } from '../../../shared/remote-alerts';
import { isLoopback } from '../../../shared/settings';
import { parseJson } from '../../http/transport';
import { writeFileAtomic } from '../../support/atomic-file';
import { Failure, fileCause, systemCode } from '../../support/errors';
import { withLock } from '../../support/lock';

const LONGEST = 4000;

/** In words that follow the address's name, and never repeat it. */
function faultOf(text: string): string | null {
  if (text.length > LONGEST || !/^https?:\/\/[^\s\\]+$/i.test(text) || !URL.canParse(text))
    return 'is not a web address. Paste all of it, beginning with https://';
  const url = new URL(text);
  if (url.protocol === 'http:' && !isLoopback(url))
    return 'must begin with https://, since plain http is allowed only on this computer.';
  return url.username || url.password
    ? 'cannot hold a user name or password. Use one with a token in its path or query.'
    : null;
}

const address = z
  .string()
  .refine((text) => faultOf(text) === null)
  .nullable()
  .default(null);
const file = z.object({
  notifyUrl: address,
  heartbeatUrl: address,
  problemsOnly: z.boolean().default(false),
});

export type Addresses = z.infer<typeof file>;

export function checkAddresses(patch: RemotePatch): void {
  for (const target of REMOTE_TARGETS) {
    const text = patch[target];
    const fault = typeof text === 'string' ? faultOf(text) : null;
    if (fault)
      throw new Failure('bad-setting', `The ${REMOTE_LABELS[target].toLowerCase()} ${fault}`, 'input');
  }
}

export function patched(before: Addresses, patch: RemotePatch): Addresses {
  const {
    notifyUrl = before.notifyUrl,
    heartbeatUrl = before.heartbeatUrl,
    problemsOnly = before.problemsOnly,
  } = patch;
  return { notifyUrl, heartbeatUrl, problemsOnly };
}

export function hostOf(url: string): string {
  return new URL(url).host;
}

export class AddressFile {
  private readonly path: string;

  constructor(home: string) {
    this.path = join(home, 'alerts.json');
  }

  /** Read afresh, since any process may change it. One that cannot be used gives no addresses, and a fault. */
  read(): { saved: Addresses; fault: string | null } {
    let cause: string | null = 'it is damaged';
    try {
      const { data } = file.safeParse(parseJson(readFileSync(this.path, 'utf8')));
      if (data) return { saved: data, fault: null };
    } catch (error) {
      cause = systemCode(error) === 'ENOENT' ? null : fileCause(error);
    }
    const fault = cause && `${this.path} cannot be used because ${cause}. Enter the alert addresses again.`;
    return { saved: file.parse({}), fault };
  }

  /** Changes take turns, so that none undoes another. `change` gives what is to be saved. */
  update(change: (saved: Addresses) => Addresses): Promise<{ before: Addresses; after: Addresses }> {
    return withLock(`${this.path}.lock`, async () => {
      const before = this.read().saved;
      const after = change(before);
      await this.write(after);
      return { before, after };
    });
  }

  private async write(addresses: Addresses): Promise<void> {
    await writeFileAtomic(this.path, `${JSON.stringify(addresses, null, 2)}\n`).catch((error: unknown) => {
      throw new Failure('not-saved', `${this.path} cannot be written because ${fileCause(error)}.`);
    });
  }
}
