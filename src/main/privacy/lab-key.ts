/** The key that new names are coded with: this workstation's own, or with a lab folder the one that all share. */
import { z } from 'zod';
import { flawInWords, type Kind, type Reading, type Unreadable } from '../lab-folder/documents';
import type { LabFolder } from '../lab-folder/lab-folder';
import { LabFolderAway } from '../lab-folder/reach';
import type { Ledger } from '../ledger/ledger';
import type { Clock } from '../support/clock';
import { Emitter } from '../support/emitter';
import { Failure } from '../support/errors';
import { newSecret, type Codes } from './codes';

export const KEY_UNREADABLE = 'code-key-unreadable';

const RETRY_MS = 1000;
/** On some shares a new file is empty, or does not show, for a moment. */
const GLANCES = 4;
const GLANCE_MS = 250;

const keyFile = z.object({ secret: z.string().regex(/^[0-9a-f]{64}$/) });
type KeyFile = z.infer<typeof keyFile>;

/** One file, which whoever first needs a key creates, and nobody writes again. */
export const LAB_KEY = {
  name: 'code-key',
  version: 1,
  schema: keyFile,
  listed: true,
} satisfies Kind<KeyFile>;
export const CURRENT = 'current';
/**
 * The keys that workstations used before they shared one, by id. They are needed to recognise a repeat of an older
 * analysis.
 */
const FORMER_KEYS = { ...LAB_KEY, name: 'former-code-keys' };

const idRow = z.object({ id: z.string() });

export class LabKey {
  /** Another key is in force, or `failure` changed. */
  readonly changed = new Emitter();
  /** Why a caller of `wait` is still waiting. */
  readonly awaited = new Emitter<string>();
  private flawed: { folderId: string | null; failure: Failure } | null = null;
  private isWanted = false;
  private fetching: Promise<void> | null = null;

  constructor(private readonly ports: { ledger: Ledger; codes: Codes; labFolder: LabFolder; clock: Clock }) {}

  /** Null until one has been made, or taken from the lab folder. */
  id(): string | null {
    const { ledger, codes, labFolder } = this.ports;
    if (!labFolder.isSet()) return codes.currentKeyId();
    const sql = 'SELECT key_id AS id FROM lab_code_keys WHERE folder_id = ?';
    return ledger.get(idRow, sql, labFolder.id())?.id ?? null;
  }

  /**
   * The key's id, making a key if need be. Null while the lab's key is unknown: a fetch then starts, and
   * `changed` fires when it has come.
   */
  make(): string | null {
    if (!this.ports.labFolder.isSet()) return this.ports.codes.requireKeyId();
    const id = this.id();
    if (id === null && !this.fetching) void this.fetch().catch(() => undefined);
    return id;
  }

  /** What is wrong with the lab folder's key file, as last seen. */
  failure(): Failure | null {
    return this.flawed?.folderId === this.ports.labFolder.id() ? this.flawed.failure : null;
  }

  /** One try at having a key. Rejects with the reason why there is none. */
  fetch(): Promise<void> {
    this.isWanted = true;
    return (this.fetching ??= this.exchange().finally(() => (this.fetching = null)));
  }

  /** Waits for as long as the folder is out of reach. */
  async wait(signal: AbortSignal): Promise<void> {
    for (let told = ''; this.make() === null;) {
      try {
        await this.fetch();
      } catch (error) {
        if (!(error instanceof LabFolderAway)) throw error;
        if (told !== error.message)
          this.awaited.emit(`Waiting for the key for coded names. ${error.message}`);
        told = error.message;
        await this.ports.clock.sleep(RETRY_MS, signal);
      }
    }
  }

  /** Takes the folder's key, and gives it one if it has none. A lab that never codes names gets none. */
  async exchange(): Promise<void> {
    const { codes, labFolder } = this.ports;
    const path = labFolder.path();
    const found = await this.readOrOffer();
    const folderId = labFolder.id();
    if (labFolder.path() !== path || folderId === null) return;
    const failure = found.state === 'unreadable' ? failureOf(found) : null;
    const before = [this.id(), this.failure()?.message].join();
    this.flawed = failure && { folderId, failure };
    if (found.state === 'ok') this.adopt(folderId, found.value);
    if ([this.id(), this.failure()?.message].join() !== before) this.changed.emit();
    if (failure) throw failure;
    if (found.state === 'ok') await this.exchangeFormer(codes.keyIds().filter((id) => id !== this.id()));
  }

  async close(): Promise<void> {
    await this.fetching?.catch(() => undefined);
  }

  private async readOrOffer(): Promise<Reading<KeyFile>> {
    const { codes, labFolder, clock } = this.ports;
    const own = codes.currentKeyId();
    for (let glance = 1; ; glance++) {
      let found = await labFolder.read(LAB_KEY, CURRENT);
      if (found.state === 'absent') {
        if (own === null && !this.isWanted) return found;
        // Its own key, if it has one, so that the codes of a lab's first workstation stay as they were.
        const value = { secret: (own === null ? newSecret() : codes.secretOf(own)).toString('hex') };
        const creation = await labFolder.create(LAB_KEY, CURRENT, value);
        const path = labFolder.pathOf(LAB_KEY, CURRENT);
        found = creation.won ? { state: 'ok', key: CURRENT, value, path } : creation.found;
      }
      const isComing = found.state === 'absent' || (found.state === 'unreadable' && found.why === 'empty');
      if (!isComing || glance === GLANCES) return found;
      await clock.sleep(GLANCE_MS);
    }
  }

  private adopt(folderId: string, { secret }: KeyFile): void {
    const { ledger, codes } = this.ports;
    const known = this.id();
    if (known !== null && known === codes.currentKeyId() && codes.secretOf(known).toString('hex') === secret)
      return;
    ledger.durably(() => {
      const id = codes.addKey(Buffer.from(secret, 'hex'));
      codes.makeCurrent(id);
      ledger.run('INSERT OR REPLACE INTO lab_code_keys VALUES (?, ?)', folderId, id);
    });
  }

  /** Shares the former keys. An unreadable file is left alone, since it only weakens the search for repeats. */
  private async exchangeFormer(own: readonly string[]): Promise<void> {
    const { codes, labFolder } = this.ports;
    const listed = await labFolder.list(FORMER_KEYS);
    const known = new Set(codes.keyIds());
    for (const file of listed)
      if (file.state === 'ok' && !known.has(file.key)) codes.addKey(Buffer.from(file.value.secret, 'hex'));
    const there = new Set(listed.map(({ path }) => path));
    await labFolder.createAll(
      FORMER_KEYS,
      own
        .filter((id) => !there.has(labFolder.pathOf(FORMER_KEYS, id)))
        .map((id) => ({ key: id, value: { secret: codes.secretOf(id).toString('hex') } })),
    );
  }
}

function failureOf(file: Unreadable): Failure {
  const next =
    file.why === 'newer'
      ? 'Update Readlift.'
      : file.why === 'denied'
        ? 'Ask IT to let this account read it.'
        : 'Restore it from a backup, or move it away while only a workstation that has sent coded names is running: that one puts the key back.';
  return new Failure(
    KEY_UNREADABLE,
    `The lab’s key for coded names cannot be read: ${flawInWords(file)}. ${next}`,
  );
}
