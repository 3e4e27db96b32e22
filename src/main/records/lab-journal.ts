/**
 * Each workstation keeps a journal in the lab folder: numbered files, one for each piece of news about an analysis that
 * it sent, and a file with their count. The others read on from the number that they reached, so years of files cost
 * nothing.
 */
import PQueue from 'p-queue';
import { z } from 'zod';
import { sentElsewhere, type SentElsewhere } from '../../shared/lab';
import { isUnsent } from '../../shared/outcome';
import { flawInWords, type Kind } from '../lab-folder/documents';
import type { LabFolder } from '../lab-folder/lab-folder';
import { json, textRow } from '../ledger/columns';
import { ENDED } from '../ledger/sql-lists';
import type { Ledger } from '../ledger/ledger';
import { keepSentElsewhere } from '../samples/elsewhere';
import { rowsOfRuns } from '../samples/rows';
import { Emitter } from '../support/emitter';
import { summaryOf } from './summaries';

const BATCH = 32;

const head = z.object({ count: z.int().min(0).max(10_000_000) });
export const JOURNALS = { name: 'journals', version: 1, schema: head, listed: true } satisfies Kind<
  z.infer<typeof head>
>;
export const ENTRIES: Kind<SentElsewhere> = { name: 'sent', version: 1, schema: sentElsewhere };

const keyOf = (workstationId: string, number: number): string => `${workstationId}/${String(number)}`;
const numberIn = (key: string): number => Number(key.split('/').at(-1));

const STAMP = `json_array(iif(job_status IN ${ENDED}, job_status, NULL), superseded_by)`;
const owedRow = z.object({ id: z.string(), stamp: z.string() });
const originRow = z.object({
  service: z.string(),
  runKey: z.string(),
  run: json(sentElsewhere.shape.run).nullable(),
  interim: z.number(),
});
const numberRow = z.object({ number: z.number() });

/** One lab folder, for as long as it stays the chosen one. */
type Visit = { folderId: string; confirm: () => void };

export class LabJournal {
  /** News has been taken in, or `flaws` changed. */
  readonly changed = new Emitter();
  private flawedHeads: string[] = [];
  private toldUpTo = '';
  private readonly turns = new PQueue({ concurrency: 1 });

  constructor(
    private readonly ledger: Ledger,
    private readonly labFolder: LabFolder,
  ) {}

  /** Whether something has happened here since the journal was last brought up to date. It touches no share. */
  mayOwe(): boolean {
    return this.labFolder.isSet() && this.toldUpTo !== this.newestNews();
  }

  /** The files that could not be read, each named with its flaw. */
  flaws(): string[] {
    const sql = 'SELECT flaw AS text FROM lab_unread WHERE folder_id = ? AND flaw IS NOT NULL ORDER BY key';
    return [...this.flawedHeads, ...this.ledger.all(textRow, sql, this.labFolder.id())];
  }

  /** Writes this workstation's news to its journal, and reads the others' new entries. Calls run one at a time. */
  exchange(signal: AbortSignal): Promise<void> {
    return this.turns.add(() => this.exchangeNow(signal));
  }

  private async exchangeNow(signal: AbortSignal): Promise<void> {
    const { labFolder } = this;
    const path = labFolder.path();
    const heads = await labFolder.list(JOURNALS);
    const folderId = labFolder.id();
    if (folderId === null) return;
    const confirm = (): void => {
      signal.throwIfAborted();
      if (labFolder.path() !== path || labFolder.id() !== folderId)
        throw new Error('Another lab folder was chosen');
    };
    const visit = { folderId, confirm };
    const before = this.flaws().join();
    const own = labFolder.pathOf(JOURNALS, labFolder.me.id);
    const counts = new Map(
      heads.flatMap((file) => (file.state === 'ok' ? [[file.key, file.value.count]] : [])),
    );
    this.flawedHeads = heads.flatMap((file) =>
      file.state === 'unreadable' && file.path !== own ? flawInWords(file) : [],
    );
    const count = counts.get(labFolder.me.id) ?? 0;
    // This workstation's own journal is read too: a ledger that was restored from a backup lacks its latest entries.
    await this.takeIn(visit, labFolder.me.id, count);
    await this.tell(visit, count);
    const retried = this.ledger.all(
      textRow,
      'SELECT key AS text FROM lab_unread WHERE folder_id = ? ORDER BY tries LIMIT ?',
      folderId,
      BATCH,
    );
    await this.read(visit, retried);
    for (const [id, theirs] of counts) await this.takeIn(visit, id, theirs);
    if (this.flaws().join() !== before) this.changed.emit();
  }

  private async takeIn(visit: Visit, workstationId: string, count: number): Promise<void> {
    for (let taken; (taken = this.taken(visit, workstationId)) < count;) {
      const length = Math.min(BATCH, count - taken);
      const from = taken + 1;
      await this.read(
        visit,
        Array.from({ length }, (_, index) => keyOf(workstationId, from + index)),
      );
      this.noteTaken(visit, workstationId, taken + length);
    }
  }

  private async read({ folderId, confirm }: Visit, keys: readonly string[]): Promise<void> {
    const { ledger } = this;
    const files = await this.labFolder.readAll(ENTRIES, keys);
    confirm();
    if (files.length === 0) return;
    ledger.transaction(() => {
      for (const [index, file] of files.entries()) {
        const key = keys[index] ?? '';
        if (file.state === 'ok') {
          keepSentElsewhere(ledger, folderId, numberIn(key), file.value);
          ledger.run('DELETE FROM lab_unread WHERE folder_id = ? AND key = ?', folderId, key);
        } else {
          ledger.run(
            `INSERT INTO lab_unread (folder_id, key, flaw) VALUES (?, ?, ?)
             ON CONFLICT DO UPDATE SET flaw = excluded.flaw, tries = tries + 1`,
            folderId,
            key,
            file.state === 'unreadable' ? flawInWords(file) : null,
          );
        }
      }
    });
    if (files.some(({ state }) => state === 'ok')) this.changed.emit();
  }

  /** An entry is created, never replaced, so one that is told twice after a crash does no harm. */
  private async tell(visit: Visit, counted: number): Promise<void> {
    const { ledger, labFolder } = this;
    const { folderId, confirm } = visit;
    const { id: me } = labFolder.me;
    const news = this.newestNews();
    let number = this.taken(visit, me);
    for (const { id, stamp } of news === this.toldUpTo ? [] : this.owed(folderId)) {
      const entry = this.entryOf(id);
      for (let isTold = false; !isTold;) {
        confirm();
        const key = keyOf(me, ++number);
        isTold = (await labFolder.create(ENTRIES, key, entry)).won;
        if (!isTold) await this.read(visit, [key]);
      }
      confirm();
      ledger.transaction(() => {
        ledger.run('INSERT OR REPLACE INTO lab_told VALUES (?, ?, ?)', folderId, id, stamp);
        this.noteTaken(visit, me, number);
      });
    }
    if (number > counted) await labFolder.write(JOURNALS, me, { count: number });
    this.toldUpTo = news;
  }

  private newestNews(): string {
    const { number } = this.ledger.one(
      numberRow,
      `SELECT coalesce(max((SELECT max(seq) FROM events WHERE type = kinds.value)), 0) AS number
       FROM json_each('["submitted", "link", "job-status"]') AS kinds`,
    );
    return `${this.labFolder.id() ?? ''} ${String(number)}`;
  }

  private owed(folderId: string): z.infer<typeof owedRow>[] {
    return this.ledger.all(
      owedRow,
      `SELECT id, ${STAMP} AS stamp FROM submission_facts LEFT JOIN lab_told AS told ON submission_id = id AND folder_id = ?
       WHERE job_id IS NOT NULL AND told.stamp IS NOT ${STAMP} ORDER BY seq`,
      folderId,
    );
  }

  private entryOf(submissionId: string): SentElsewhere {
    const { ledger } = this;
    const { name, codedName, user, job, submittedAt, acceptedAt, supersededBy } = summaryOf(
      ledger,
      submissionId,
    );
    const { interim, ...origin } = ledger.one(
      originRow,
      `SELECT service, run_key AS runKey, run, interim FROM manifests JOIN submission_facts ON id = submission_id WHERE id = ?`,
      submissionId,
    );
    const rows = rowsOfRuns(ledger, [origin.runKey]).filter((row) => row.submissionId === submissionId);
    // Parsing leaves out whatever the file is not meant to hold.
    return sentElsewhere.parse({
      ...origin,
      submissionId,
      workstation: this.labFolder.me.name,
      email: user.email,
      sentAt: submittedAt ?? acceptedAt,
      jobId: job?.id,
      jobStatus: job?.status,
      name,
      codedName,
      interim: interim === 1,
      correction: supersededBy && (supersededBy.reason ?? ''),
      samples: rows.map(({ id, outcome }) => ({
        ...outcome,
        id,
        name: outcome.sample,
        unsent: isUnsent(outcome) ? outcome : null,
      })),
    });
  }

  private taken({ folderId }: Visit, workstationId: string): number {
    const sql = 'SELECT taken AS number FROM lab_journals WHERE folder_id = ? AND workstation_id = ?';
    return this.ledger.get(numberRow, sql, folderId, workstationId)?.number ?? 0;
  }

  private noteTaken({ folderId }: Visit, workstationId: string, number: number): void {
    this.ledger.run(
      'INSERT INTO lab_journals VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET taken = max(taken, excluded.taken)',
      folderId,
      workstationId,
      number,
    );
  }
}
