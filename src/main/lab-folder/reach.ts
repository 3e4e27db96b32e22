import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import type { Ledger } from '../ledger/ledger';
import { Emitter } from '../support/emitter';
import { Failure } from '../support/errors';
import type { FileProcess } from './access/file-process';
import { ID_FILE, type Answer, type Batch, type Call } from './access/protocol';
import { flawInWords, readingOf, textOf, type Kind } from './documents';
import { rememberedId, rememberId } from './memory';
import { createsExclusively } from './probe';

export const LAB_FOLDER_AWAY = 'lab-folder-away';
/** The kind of file that every lab folder in use has. */
export const WORKSTATIONS = 'workstations';

export type Absence =
  'not-set' | 'no-answer' | 'file-error' | 'id-missing' | 'id-different' | 'id-unreadable';

/** The lab folder cannot be used just now. Callers wait; a write that ends in this may or may not have happened. */
export class LabFolderAway extends Failure {
  constructor(
    readonly why: Absence,
    message: string,
    /** The cause alone, in words that follow "because". */
    readonly because = message,
  ) {
    super(LAB_FOLDER_AWAY, message);
  }

  /** Its path leads to an emptied or different folder, which a person can accept with `startAgain`. */
  isReplaced(): boolean {
    return this.why === 'id-missing' || this.why === 'id-different';
  }
}

type Id = { id: string; idText: string };

const ID: Kind<{ id: string }> = { name: 'lab-folder', version: 1, schema: z.object({ id: z.uuid() }) };
const ID_KEY = 'id';
const START_AGAIN =
  'If it was emptied or replaced on purpose, say so in Settings, or run: readlift lab-folder --start-again';

/** Lets calls through only to the folder that this workstation knows by its id file. */
export class Reach {
  /** It went out of reach, or came back. */
  readonly changed = new Emitter();
  /** Counts the calls that failed, so that a watcher can tell whether it saw the folder throughout. */
  outages = 0;
  private last: { root: string; failure: LabFolderAway } | null = null;
  private known: { root: string; idText: string } | null = null;

  constructor(
    private readonly ledger: Ledger,
    private readonly files: FileProcess,
  ) {}

  failure(root: string): LabFolderAway | null {
    return this.last?.root === root ? this.last.failure : null;
  }

  call(root: string, calls: Call[], inOrder = false): Promise<Answer[]> {
    return this.noting(root, async () => {
      const { idText } = this.known?.root === root ? this.known : await this.join(root, false);
      return this.perform({ root, idText, calls, inOrder });
    });
  }

  /** Takes the folder as it is now, and gives it an id if it has none. */
  async startAgain(root: string): Promise<void> {
    await this.noting(root, () => this.join(root, true));
  }

  /** Tests the folder, without giving it an id or remembering the one it has. */
  async examine(
    root: string,
    remembered: string | null,
  ): Promise<{ isStarted: boolean; isExclusive: boolean }> {
    const idText = (await this.findId(root, remembered, false))?.idText ?? null;
    const isExclusive = await createsExclusively((calls) => this.perform({ root, idText, calls }));
    return { isStarted: idText !== null, isExclusive };
  }

  /** The id that the folder had when it was last in reach. */
  id(root: string): string | null {
    return rememberedId(this.ledger, root);
  }

  private async noting<T>(root: string, work: () => Promise<T>): Promise<T> {
    const note = (failure: LabFolderAway | null): void => {
      const before = this.last?.failure.message;
      this.last = failure && { root, failure };
      if (before !== failure?.message) this.changed.emit();
    };
    try {
      const result = await work();
      note(null);
      return result;
    } catch (error) {
      this.outages++;
      if (error instanceof LabFolderAway) note(error);
      throw error;
    }
  }

  private async join(root: string, isDeliberate: boolean): Promise<{ idText: string }> {
    const remembered = isDeliberate ? null : this.id(root);
    const { id, idText } = (await this.findId(root, remembered, isDeliberate)) ?? (await this.makeId(root));
    if (this.id(root) !== id) rememberId(this.ledger, root, id);
    this.known = { root, idText };
    return this.known;
  }

  /** Null for a folder that has no id and may be given one. */
  private async findId(root: string, remembered: string | null, mayRestart: boolean): Promise<Id | null> {
    // Listed first: whoever starts a folder makes its id before anything else.
    const [listing, answer] = await this.perform({
      root,
      idText: null,
      inOrder: true,
      calls: [
        { do: 'list', at: [] },
        { do: 'read', at: [ID_FILE] },
      ],
    });
    const wasUsed = listing?.is === 'names' && listing.names.includes(WORKSTATIONS);
    if (answer?.is === 'absent' && remembered === null && (mayRestart || !wasUsed)) return null;
    const found = idIn(root, answer);
    if (remembered === null || remembered === found.id) return found;
    throw away(
      'id-different',
      root,
      'another lab folder is in its place',
      `Connect the right share. ${START_AGAIN}`,
    );
  }

  private async makeId(root: string): Promise<Id> {
    const text = textOf(ID, { key: ID_KEY, value: { id: randomUUID() } });
    const [answer] = await this.perform({
      root,
      idText: null,
      calls: [{ do: 'create', at: [ID_FILE], text }],
    });
    return idIn(root, answer?.is === 'done' ? { is: 'text', text } : answer);
  }

  private async perform(batch: Batch): Promise<Answer[]> {
    const { root } = batch;
    const outcome = await this.files.perform(batch);
    switch (outcome.is) {
      case 'answered':
        return outcome.answers;
      case 'unanswered':
        throw away('no-answer', root, outcome.cause, 'Check its share and the network.');
      case 'failed': {
        const isMissing = outcome.code === 'ENOENT' && outcome.path === root;
        const where = outcome.path === root ? '' : ` (${outcome.path})`;
        throw isMissing
          ? away('file-error', root, 'it is not there', 'Connect its share, or make the folder if it is new.')
          : away(
              'file-error',
              root,
              outcome.cause + where,
              'Check its share, and that this account may write there.',
            );
      }
      case 'other-id':
        this.known = null;
        // This throws the exact cause. If it finds none, the calls may have been made, so they are not repeated.
        await this.join(root, false);
        throw away('file-error', root, 'it changed while it was being read', 'Try again.');
    }
  }
}

function idIn(root: string, answer: Answer | undefined): Id {
  const found = readingOf(ID, join(root, ID_FILE), answer, (key) => key === ID_KEY);
  if (found.state === 'ok' && answer?.is === 'text') return { id: found.value.id, idText: answer.text };
  if (found.state !== 'unreadable')
    throw away('id-missing', root, `it has no ${ID_FILE}`, `Connect its share. ${START_AGAIN}`);
  const next = found.why === 'newer' ? 'Update Readlift.' : 'Ask IT to put it right, or to restore it.';
  throw away('id-unreadable', root, flawInWords(found), next);
}

function away(why: Absence, root: string, cause: string, next: string): LabFolderAway {
  return new LabFolderAway(why, `The lab folder ${root} cannot be used because ${cause}. ${next}`, cause);
}
