/** Reads the samples that a month touches, each with every row that it has in any month. */
import { z } from 'zod';
import { flag, json } from '../ledger/columns';
import type { Ledger } from '../ledger/ledger';
import { summaryOf } from '../records/summaries';
import { deciding, type SampleRow } from '../samples/outcomes';
import { rowsOfRuns } from '../samples/rows';
import { groupBy } from '../support/collections';

const text = z.string().nullable();
const planRow = z.object({
  manifest: z.number(),
  runKey: z.string(),
  queuedAt: z.string(),
  lab: text,
  sampleType: text,
  isCancelled: flag,
  isCorrection: flag,
  isWithdrawn: flag,
  toppedUp: json(z.array(z.string())),
});
const linkRow = z.object({ runKey: z.string(), id: z.string(), otherRun: z.string(), otherId: z.string() });
const timeRow = z.object({ time: text });
const msRow = z.object({ ms: z.number().nullable() });

export type Plan = z.infer<typeof planRow>;
export type Entry = SampleRow & { plan: Plan };
/** `entries` are oldest first, and `current` gives its outcome. `plans` are those of its run. */
export type CountedSample = { entries: Entry[]; current: Entry; plans: Plan[] };

const PLANNED = 'manifests LEFT JOIN submission_facts AS own ON own.id = submission_id';
const QUEUED_AT = 'coalesce(created_at, recorded_at)';
const OF_RUNS = 'run_key IN (SELECT value FROM json_each(?))';

const PLANS = `SELECT manifests.seq AS manifest, run_key AS runKey, ${QUEUED_AT} AS queuedAt, lab_name AS lab,
    request ->> '$.run_options.sample_type' AS sampleType, state IS 'cancelled' AS isCancelled,
    correction IS NOT NULL AS isCorrection, job_status IS 'marked_in_error' AS isWithdrawn,
    (SELECT json_group_array(DISTINCT sample_id) FROM uploads
     WHERE uploads.submission_id = own.id AND added_from IS NOT NULL) AS toppedUp
  FROM ${PLANNED} WHERE ${OF_RUNS}`;

/** Loose files can come back under another identity, so one file of each sample is looked for in other submissions. */
const LINKS = `WITH firsts AS MATERIALIZED (
    SELECT run_key, submission_id, sample_id, min(uploads.id) AS upload FROM manifests JOIN uploads USING (submission_id)
    WHERE ${OF_RUNS} AND added_from IS NULL GROUP BY submission_id, sample_id)
  SELECT DISTINCT firsts.run_key AS runKey, firsts.sample_id AS id, other.run_key AS otherRun, uploads.sample_id AS otherId
  FROM firsts CROSS JOIN sources AS own ON own.upload_id = upload AND own.position = 0
  CROSS JOIN sources AS same ON same.fingerprint = own.fingerprint
  CROSS JOIN uploads ON uploads.id = same.upload_id AND added_from IS NULL AND uploads.submission_id != firsts.submission_id
  CROSS JOIN manifests AS other ON other.submission_id = uploads.submission_id
  WHERE (firsts.run_key, firsts.sample_id) != (other.run_key, uploads.sample_id)`;

const keyOf = ({ runKey, id }: Pick<SampleRow, 'runKey' | 'id'>): string => `${runKey}\n${id}`;

export function samplesTouching(ledger: Ledger, from: string, until: string): CountedSample[] {
  const ofMonth = ledger
    .all(
      planRow.pick({ runKey: true }),
      `SELECT DISTINCT run_key AS runKey FROM ${PLANNED} WHERE ${QUEUED_AT} >= ? AND ${QUEUED_AT} < ?`,
      from,
      until,
    )
    .map(({ runKey }) => runKey);
  const links = ledger.all(linkRow, LINKS, JSON.stringify(ofMonth));
  const runKeys = [...new Set([...ofMonth, ...links.map(({ otherRun }) => otherRun)])];
  const plans = ledger.all(planRow, PLANS, JSON.stringify(runKeys));
  const planOf = new Map(plans.map((plan) => [plan.manifest, plan]));
  const plansOfRun = groupBy(plans, ({ runKey }) => runKey);
  const entries = rowsOfRuns(ledger, runKeys).flatMap((row) => {
    const plan = planOf.get(row.manifest);
    return plan ? { ...row, plan } : [];
  });
  const decided = new Set([...groupBy(entries, ({ runKey }) => runKey).values()].flatMap(deciding));
  const identityOf = identities(links);
  return [...groupBy(entries, (entry) => identityOf(keyOf(entry)))].flatMap(([id, own]) =>
    deciding(own.filter((entry) => decided.has(entry)).map((entry) => ({ ...entry, id }))).map((current) => ({
      entries: own,
      current,
      plans: plansOfRun.get(current.runKey) ?? [],
    })),
  );
}

/** Gives one key for all that are linked. */
function identities(links: z.infer<typeof linkRow>[]): (key: string) => string {
  const parents = new Map<string, string>();
  const rootOf = (key: string): string => {
    const parent = parents.get(key);
    return parent === undefined ? key : rootOf(parent);
  };
  for (const { otherRun, otherId, ...own } of links) {
    const [a, b] = [rootOf(keyOf(own)), rootOf(keyOf({ runKey: otherRun, id: otherId }))];
    if (a !== b) parents.set(b, a);
  }
  return rootOf;
}

/** From the last file of reads that its run wrote until all its outputs were first saved. Null until they are. */
export function turnaroundSeconds(ledger: Ledger, submissionId: string): number | null {
  const { resultsSaved, submittedAt } = summaryOf(ledger, submissionId);
  const savedAt =
    ledger.one(
      timeRow,
      `SELECT min(time) AS time FROM events WHERE submission_id = ? AND type = 'results-saved'`,
      submissionId,
    ).time ??
    (resultsSaved === 'all'
      ? ledger.one(
          timeRow,
          `SELECT max(first) AS time FROM (SELECT min(saved_at) AS first
           FROM saved_outputs JOIN submission_facts USING (service, job_id) WHERE id = ? GROUP BY filename)`,
          submissionId,
        ).time
      : null);
  if (savedAt === null) return null;
  const { ms } = ledger.one(
    msRow,
    'SELECT max(mtime_ms) AS ms FROM uploads JOIN sources ON upload_id = id WHERE submission_id = ? AND added_from IS NULL',
    submissionId,
  );
  // A sequencer's clock may be ahead, but no run ends after its job is made.
  const endedMs = Math.min(ms ?? Infinity, Date.parse(submittedAt ?? savedAt));
  return Math.max(0, (Date.parse(savedAt) - endedMs) / 1000);
}
