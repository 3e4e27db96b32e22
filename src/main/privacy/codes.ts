/**
 * Codes that stand for names at the service. Only the lab folder's key exchange handles a key's secret; all
 * other code uses its id.
 */
import { createHmac, randomBytes } from 'node:crypto';
import type { CodeKind } from '../../shared/privacy';
import { textRow } from '../ledger/columns';
import type { Ledger } from '../ledger/ledger';
import { asCode, type RemoteName } from '../service/remote-name';
import { Failure } from '../support/errors';

const KEY_BYTES = 32;
/** Crockford's base 32: one case, and no mark that the service or a pipeline could split a name at. */
const DIGITS = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
/** Five bits each. */
const CODE_DIGITS = 13;
const INITIALS: Record<CodeKind, string> = { analysis: 'A', sample: 'S' };

function keyedHash(secret: Buffer, purpose: string, text: string): Buffer {
  return createHmac('sha256', secret).update(`${purpose}\0${text}`).digest();
}

export const newSecret = (): Buffer => randomBytes(KEY_BYTES);

export class Codes {
  private readonly secrets = new Map<string, Buffer>();

  constructor(private readonly ledger: Ledger) {}

  /** Empty until names have been coded here. */
  keyIds(): string[] {
    return this.ledger.all(textRow, 'SELECT id AS text FROM code_keys ORDER BY rowid');
  }

  currentKeyId(): string | null {
    return this.ledger.get(textRow, 'SELECT id AS text FROM code_keys WHERE is_current');
  }

  /** The current key, which is made when it is first needed and is on disk before any code is shown. */
  requireKeyId(): string {
    return (
      this.currentKeyId() ??
      this.ledger.durably(() => {
        const id = this.currentKeyId() ?? this.addKey(newSecret());
        this.makeCurrent(id);
        return id;
      })
    );
  }

  /** A key has the same id on every workstation. */
  addKey(secret: Buffer): string {
    if (secret.length !== KEY_BYTES)
      throw new Failure('bad-code-key', `A key for coded names has ${String(KEY_BYTES)} bytes.`, 'input');
    const id = keyedHash(secret, 'id', '').toString('hex', 0, 8);
    this.ledger.durably(() =>
      this.ledger.run(
        'INSERT OR IGNORE INTO code_keys (id, secret) VALUES (?, ?)',
        id,
        secret.toString('hex'),
      ),
    );
    return id;
  }

  makeCurrent(keyId: string): void {
    this.ledger.durably(() => {
      this.secretOf(keyId);
      this.ledger.run('UPDATE code_keys SET is_current = 0');
      this.ledger.run('UPDATE code_keys SET is_current = 1 WHERE id = ?', keyId);
    });
  }

  codeOf(keyId: string, kind: CodeKind, name: string): RemoteName {
    const hash = keyedHash(this.secretOf(keyId), kind, name.normalize());
    const digits = Array.from(hash.subarray(0, CODE_DIGITS), (byte) => DIGITS.charAt(byte % DIGITS.length));
    return asCode(INITIALS[kind] + digits.join(''));
  }

  /** What the new names of one file's reads begin with. For mates, give both the first one's fingerprint. */
  readNames(keyId: string, fingerprint: string): string {
    return keyedHash(this.secretOf(keyId), 'reads', fingerprint).toString('hex', 0, 8);
  }

  secretOf(keyId: string): Buffer {
    const known = this.secrets.get(keyId);
    if (known) return known;
    const hex = this.ledger.get(textRow, 'SELECT secret AS text FROM code_keys WHERE id = ?', keyId);
    if (hex === null)
      throw new Failure(
        'code-key-missing',
        `The key ${keyId} that these names are coded with is not in this computer’s ledger. Restore the ledger from its backup.`,
      );
    const secret = Buffer.from(hex, 'hex');
    this.secrets.set(keyId, secret);
    return secret;
  }
}
