/** Finds submissions in the ledger, and tells what came of each. */
import { z } from 'zod';
import type { DayRange, ReceiptSummary } from '../../shared/receipt';
import { hasEnded } from '../../shared/service/enums';
import { parseServiceTime } from '../../shared/service/responses';
import { SUBMISSION_STATES } from '../../shared/submission';
import { idRow, json } from '../ledger/columns';
import type { Ledger } from '../ledger/ledger';
import { CODED_NAME } from '../samples/coded-names';
import { senderColumn } from '../samples/rows';
import { Failure } from '../support/errors';

/** These are parts of queries in which the submission is `own`. */
export const SUPERSEDER = `(SELECT json_object('submissionId', id, 'jobId', job_id, 'reason', correction)
  FROM submission_facts WHERE id = own.superseded_by)`;
export const JOB = 'LEFT JOIN jobs ON jobs.service = own.service AND jobs.id = own.job_id';
export const SAVED = 'saved_outputs AS saved WHERE saved.service = own.service AND saved.job_id = own.job_id';
const JOB_EVENT = `events WHERE submission_id = own.id AND type IN ('submitted', 'link') LIMIT 1`;

const text = z.string().nullable();
const summaryRow = z.object({
  name: z.string(),
  codedName: text,
  state: z.enum(SUBMISSION_STATES),
  acceptedAt: z.string(),
  submittedAt: text,
  userId: z.string(),
  email: z.string(),
  sampleCount: z.number(),
  sentFrom: senderColumn,
  jobId: text,
  status: text,
  endedAt: z.string().transform(inUtc).nullable(),
  pipelineVersion: text,
  foundBy: z.enum(['reply', 'settling', 'link']).nullable(),
  listed: json(z.array(z.object({ filename: z.string() }))).nullable(),
  saved: json(z.array(z.string())),
  supersededBy: json(z.object({ submissionId: z.string(), jobId: text, reason: text })).nullable(),
});

function inUtc(serviceTime: string): string {
  const time = parseServiceTime(serviceTime);
  return Number.isNaN(time.getTime()) ? serviceTime : time.toISOString();
}

export function summaryOf(ledger: Ledger, id: string): ReceiptSummary {
  const {
    userId,
    email,
    jobId,
    status,
    endedAt,
    pipelineVersion,
    foundBy,
    listed,
    saved,
    sentFrom,
    ...rest
  } = ledger.one(
    summaryRow,
    `SELECT name, ${CODED_NAME} AS codedName, state, created_at AS acceptedAt, (SELECT time FROM ${JOB_EVENT}) AS submittedAt, user_id AS userId, email,
       sample_count AS sampleCount, sent_from AS sentFrom, job_id AS jobId, jobs.status,
       coalesce(results ->> 'end_time', listing ->> 'end_time') AS endedAt,
       coalesce(nullif(results ->> 'pipeline_version', 'latest'), listing ->> 'pipeline_version', results ->> 'pipeline_version') AS pipelineVersion,
       (SELECT data ->> 'foundBy' FROM ${JOB_EVENT}) AS foundBy, results ->> 'outputs' AS listed,
       (SELECT json_group_array(filename) FROM ${SAVED}) AS saved, ${SUPERSEDER} AS supersededBy
     FROM submission_facts AS own ${JOB} WHERE own.id = ?`,
    id,
  );
  const names = new Set(saved);
  const isAllSaved = listed?.length && listed.every(({ filename }) => names.has(filename));
  const ended = status !== null && hasEnded(status);
  return {
    submissionId: id,
    ...rest,
    ...(sentFrom && { sentFrom }),
    user: { id: userId, email },
    job:
      jobId === null
        ? null
        : { id: jobId, status, ended, endedAt, pipelineVersion, foundBy: foundBy ?? 'link' },
    resultsSaved: names.size === 0 ? 'none' : isAllSaved && ended ? 'all' : 'some',
  };
}

/** Takes a job's id, a submission's, or the start of a submission's. */
export function findId(ledger: Ledger, typed: string): string {
  const wanted = typed.trim();
  const where = (condition: string): string[] =>
    ledger.all(idRow, `SELECT id FROM submission_facts WHERE ${condition} LIMIT 2`, wanted);
  const exact = where('id = lower(?1) OR job_id = ?1');
  const [id, rival] = exact.length > 0 ? exact : where(`?1 != '' AND substr(id, 1, length(?1)) = lower(?1)`);
  if (id !== undefined && rival === undefined) return id;
  const message = rival
    ? `Several submissions match “${typed}”. Give a submission's whole id.`
    : `There is no receipt for “${typed}”. Receipts are kept on the workstation that sent the reads; check the id.`;
  throw new Failure('unknown-submission', message, 'input');
}

/** Newest first, by when the job was made or, without one, when the submission was accepted. */
export function idsWithin(ledger: Ledger, { from, to }: DayRange): string[] {
  if (from && to && from > to)
    throw new Failure('bad-range', `The first day (${from}) is after the last (${to}). Swap them.`, 'input');
  return ledger.all(
    idRow,
    `SELECT id FROM (SELECT id, seq, coalesce((SELECT time FROM ${JOB_EVENT}), created_at) AS time FROM submission_facts AS own)
     WHERE (?1 IS NULL OR time >= ?1) AND (?2 IS NULL OR time <= ?2) ORDER BY time DESC, seq DESC`,
    from ? new Date(`${from}T00:00:00.000`).toISOString() : null,
    to ? new Date(`${to}T23:59:59.999`).toISOString() : null,
  );
}
