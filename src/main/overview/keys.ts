/** Which runs there are, and which of them a submission belongs to. A key is `watched:` or `sent:` and an identity. */
import { z } from 'zod';
import type { RunMention } from '../../shared/ipc/overview';
import type { Ledger } from '../ledger/ledger';

const WATCHED = 'watched:';
const SENT = 'sent:';
const BATCH = 200;

const keyRow = z.object({ key: z.string() });
const changeRow = z.object({ key: z.string().nullable(), time: z.string() });
const idRow = z.object({ id: z.string().nullable() });
const countRow = z.object({ count: z.number() });
const noticeRow = z.object({ submissionId: z.string().nullable(), runId: z.number().nullable() });

const watcherOf = (runKey: string): string =>
  `(SELECT min(link.run_id) FROM manifests AS kin CROSS JOIN run_submissions AS link
    ON link.submission_id = kin.submission_id WHERE kin.run_key = ${runKey})`;

/** A repeat or a correction is of the same run as the submission that the watcher made. */
const keyOfSubmission = (id: string): string =>
  `(SELECT coalesce('${WATCHED}' || coalesce(
      (SELECT max(link.run_id) FROM run_submissions AS link WHERE link.submission_id = own.submission_id),
      ${watcherOf('own.run_key')}), '${SENT}' || own.run_key)
    FROM manifests AS own WHERE own.submission_id = ${id})`;

export const watchedKey = (runId: number): string => `${WATCHED}${String(runId)}`;
export const runIdOf = (key: string): number | null =>
  key.startsWith(WATCHED) ? Number(key.slice(WATCHED.length)) : null;
export const runKeyIn = (key: string): string => key.slice(SENT.length);

export class RunKeys {
  private counted = { stamp: '', total: 0 };

  constructor(private readonly ledger: Ledger) {}

  of(mention: RunMention): string | null {
    const { ledger } = this;
    if ('submissionId' in mention)
      return ledger.one(idRow, `SELECT ${keyOfSubmission('?')} AS id`, mention.submissionId).id;
    if ('noticeId' in mention) {
      const { submissionId = null, runId = null } =
        ledger.get(
          noticeRow,
          `SELECT notices.submission_id AS submissionId, data ->> 'runId' AS runId
           FROM notices JOIN events ON seq = event_seq WHERE id = ?`,
          mention.noticeId,
        ) ?? {};
      return submissionId !== null ? this.of({ submissionId }) : runId === null ? null : this.of({ runId });
    }
    if ('jobId' in mention) {
      const id = ledger.get(idRow, 'SELECT id FROM submission_facts WHERE job_id = ?', mention.jobId)?.id;
      return id ? this.of({ submissionId: id }) : null;
    }
    const sql = `SELECT record ->> '$.status.submissionIds[0]' AS id FROM runs WHERE runs.id = ?`;
    const sentAs = ledger.get(idRow, sql, mention.runId);
    if (!sentAs) return null;
    return (sentAs.id && this.of({ submissionId: sentAs.id })) ?? watchedKey(mention.runId);
  }

  /** The keys of the runs that are still being sequenced, sent, analysed or saved. */
  unfinished(submissionIds: readonly string[]): string[] {
    return this.ledger
      .all(
        keyRow,
        `SELECT key FROM (SELECT ${keyOfSubmission('ids.value')} AS key FROM json_each(?) AS ids) WHERE key IS NOT NULL
         UNION SELECT '${WATCHED}' || id FROM runs CROSS JOIN last_changes ON run_id = id WHERE state IN ('waiting', 'attention')`,
        JSON.stringify(submissionIds),
      )
      .map(({ key }) => key);
  }

  /** Each once, by its last change. It reads only as far as it is followed. */
  *newest(since = ''): Generator<string> {
    const seen = new Set<string>();
    for (let offset = 0; ; offset += BATCH) {
      const changes = this.ledger.all(
        changeRow,
        `SELECT coalesce('${WATCHED}' || run_id, ${keyOfSubmission('change.submission_id')}) AS key, time
         FROM last_changes AS change WHERE time >= ? ORDER BY time DESC LIMIT ? OFFSET ?`,
        since,
        BATCH,
        offset,
      );
      for (const { key } of changes) {
        if (key === null || seen.has(key)) continue;
        seen.add(key);
        yield key;
      }
      if (changes.length < BATCH) return;
    }
  }

  /** Counted again only when a run or a submission has come or gone, not as bytes move. */
  total(): number {
    const { ledger } = this;
    const stamp = ledger.one(
      keyRow,
      `SELECT (SELECT count(*) FROM last_changes) || ' ' || (SELECT count(*) FROM run_submissions) AS key`,
    ).key;
    if (stamp !== this.counted.stamp) {
      const sql = `SELECT count(DISTINCT coalesce('${WATCHED}' || run_id, ${keyOfSubmission('change.submission_id')})) AS count
        FROM last_changes AS change`;
      this.counted = { stamp, total: ledger.one(countRow, sql).count };
    }
    return this.counted.total;
  }
}
