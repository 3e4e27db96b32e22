import { z } from 'zod';
import { isAlert, NOTICE_TYPES } from '../../shared/notice';
import type { PageRequest } from '../../shared/page';
import type { Owner } from '../auth/auth';
import { flag } from '../ledger/columns';
import type { Ledger, RecordedEvent } from '../ledger/ledger';

const stored = z.object({
  id: z.number(),
  eventSeq: z.number(),
  type: z.enum(NOTICE_TYPES),
  time: z.string(),
  path: z.string().nullable(),
  submissionId: z.string().nullable(),
  code: z.string().nullable(),
  title: z.string(),
  message: z.string(),
  lapse: z.string().nullable(),
  isRepeat: flag,
});
const number = z.object({ value: z.number() }).transform(({ value }) => value);

export type StoredNotice = z.infer<typeof stored>;
export type Wording = Pick<StoredNotice, 'type' | 'title' | 'message'> &
  Partial<Pick<StoredNotice, 'path' | 'submissionId' | 'code' | 'lapse'>>;

const SELECT = `SELECT id, event_seq AS eventSeq, type, time, path, submission_id AS submissionId, title, message, lapse,
  code, is_repeat AS isRepeat FROM notices`;

/** The mark that stands while this user's lapse has been told of. A folder may have no owner yet. */
export function lapseMark(owner: Pick<Owner, 'service' | 'userId'> | null): string {
  return `lapse ${owner ? `${owner.service} ${owner.userId}` : 'of anyone'}`;
}

/** The ledger's notices, and the marks that all processes share so that nothing is said twice. */
export class NoticeStore {
  constructor(private readonly ledger: Ledger) {}

  lastNotice(): number {
    return this.ledger.one(number, 'SELECT coalesce(max(id), 0) AS value FROM notices');
  }

  /** The last notice of what happened before this event, or 0. */
  lastBefore(eventSeq: number): number {
    return this.ledger.one(
      number,
      'SELECT coalesce(max(id), 0) AS value FROM notices WHERE event_seq < ?',
      eventSeq,
    );
  }

  add({ seq, time }: RecordedEvent, wording: Wording): void {
    const { type, title, message, path = null, submissionId = null, code = null, lapse = null } = wording;
    const isRepeat = lapse !== null && this.mark(lapse) !== null;
    if (lapse !== null) this.setMark(lapse, seq);
    this.ledger.run(
      'INSERT INTO notices VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
      ...[seq, type, time, path, submissionId, title, message, lapse],
      Number(isRepeat),
      Number(isAlert(wording) && !isRepeat),
      code,
    );
  }

  after(id: number): StoredNotice[] {
    return this.ledger.all(stored, `${SELECT} WHERE id > ? ORDER BY id`, id);
  }

  /** The user's command also hears of saved results, which are no alert. */
  nextForCommand(afterId: number): StoredNotice | null {
    const sql = `${SELECT} WHERE (is_listed OR type = 'results-saved') AND id > ? ORDER BY id LIMIT 1`;
    return this.ledger.get(stored, sql, afterId);
  }

  nextAlert(afterId: number): StoredNotice | null {
    return this.ledger.get(stored, `${SELECT} WHERE is_listed AND id > ? ORDER BY id LIMIT 1`, afterId);
  }

  alerts({ offset, limit }: PageRequest): StoredNotice[] {
    return this.ledger.all(
      stored,
      `${SELECT} WHERE is_listed ORDER BY id DESC LIMIT ? OFFSET ?`,
      limit,
      offset,
    );
  }

  countAlerts(afterId = 0): number {
    return this.ledger.count('notices WHERE is_listed AND id > ?', afterId);
  }

  mark(name: string): number | null {
    return this.ledger.get(number, 'SELECT value FROM notice_marks WHERE name = ?', name);
  }

  setMark(name: string, value: number): void {
    this.ledger.run('INSERT OR REPLACE INTO notice_marks VALUES (?, ?)', name, Math.round(value));
  }

  clearMark(name: string): void {
    this.ledger.run('DELETE FROM notice_marks WHERE name = ?', name);
  }
}
