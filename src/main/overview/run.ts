/** Gathers what the ledger knows of one run. */
import { z } from 'zod';
import type { Outcome } from '../../shared/outcome';
import type { SubmissionView } from '../../shared/submission';
import type { RunView } from '../../shared/watch';
import { flag, idRow } from '../ledger/columns';
import type { Ledger } from '../ledger/ledger';
import type { DeliveryState } from '../results/deliveries';
import { savedResultsOf, type SavedResults } from '../results/saved-results';
import { runKeyOf } from '../samples/manifest';
import { deciding, type SampleRow } from '../samples/outcomes';
import { rowsOfRuns, type Detail } from '../samples/rows';
import { groupBy } from '../support/collections';
import { runIdOf, runKeyIn } from './keys';
import type { OverviewPorts } from './ports';

const text = z.string().nullable();
const keyRow = z.object({ runKey: z.string() });
const sentRow = z.object({
  id: z.string(),
  runKey: z.string(),
  runName: text,
  path: text,
  interim: flag,
  sealed: flag,
  changedAt: z.string(),
  checkedAt: text,
  submittedAt: text,
  jobChangedAt: text,
});
const watchedRow = z.object({
  kind: z.string(),
  finishedAt: z.number().nullable(),
  changedAt: text,
  ownerEmail: text,
  wantsResults: flag,
});

export type Analysis = z.infer<typeof sentRow> & {
  view: SubmissionView;
  delivery: DeliveryState | null;
  saved: SavedResults | null;
  /** The ids of its samples with a file that is not yet checked, or not yet stored. */
  unchecked: Set<string>;
  unstored: Set<string>;
};
export type Sample = { id: string; outcome: Outcome; analysis: Analysis | null };
export type Run = {
  key: string;
  watched: (z.infer<typeof watchedRow> & { view: RunView }) | null;
  /** Oldest first. */
  analyses: Analysis[];
  /** Each with the analysis that gives its outcome. */
  samples: Sample[];
  /** The same, but with the repeat or correction that is on its way, which gives no outcome yet. */
  moving: Sample[];
};

export function readRun(ports: OverviewPorts, key: string, detail: Detail): Run | null {
  const { ledger } = ports;
  const runId = runIdOf(key);
  const watched = runId === null ? null : watchedOf(ports, runId);
  if (runId !== null && !watched) return null;
  const runKeys = watched ? runKeysOf(ledger, watched) : [runKeyIn(key)];
  const analyses = ledger
    .all(
      sentRow,
      `SELECT own.id, run_key AS runKey, run ->> 'name' AS runName, coalesce(run ->> 'folder', roots ->> 0) AS path, interim, sealed,
         coalesce(change.time, created_at) AS changedAt, job_changed_at AS jobChangedAt, checked_at AS checkedAt,
         (SELECT max(time) FROM events WHERE submission_id = own.id AND +type IN ('submitted', 'link')) AS submittedAt
       FROM manifests CROSS JOIN submission_facts AS own ON own.id = manifests.submission_id
       LEFT JOIN last_changes AS change ON change.submission_id = own.id
       WHERE run_key IN (SELECT value FROM json_each(?1))
         AND (?2 IS NULL OR coalesce((SELECT max(run_id = ?2) FROM run_submissions WHERE submission_id = own.id), 1))
       ORDER BY own.seq`,
      JSON.stringify(runKeys),
      runId,
    )
    .map((sent) => analysisOf(ports, sent));
  if (!watched && analyses.length === 0) return null;

  const byId = new Map<string | null, Analysis>(analyses.map((analysis) => [analysis.id, analysis]));
  const rows = rowsOfRuns(ledger, runKeys, detail).filter(
    ({ submissionId }) => submissionId === null || byId.has(submissionId),
  );
  const sampleOf = ({ id, outcome, submissionId }: SampleRow): Sample => ({
    id,
    outcome,
    analysis: byId.get(submissionId) ?? null,
  });
  // A sample's id is its own only within one part of a run.
  const parts = [...groupBy(rows, ({ runKey }) => runKey).values()];
  const unknown = rows.length === 0 && watched ? unplanned(watched.view) : [];
  return {
    key,
    watched,
    analyses,
    samples: [...parts.flatMap(deciding).map(sampleOf), ...unknown],
    moving: [...parts.flatMap(furthestBehind).map(sampleOf), ...unknown],
  };
}

function furthestBehind(rows: readonly SampleRow[]): SampleRow[] {
  const sentAgain = new Map(
    rows
      .filter(
        ({ submissionId, outcome }) =>
          submissionId !== null && outcome.outcome === 'waiting' && !outcome.interim,
      )
      .map((row) => [row.id, row]),
  );
  return deciding(rows).map((row) => sentAgain.get(row.id) ?? row);
}

function watchedOf({ ledger, folders }: OverviewPorts, runId: number): Run['watched'] {
  const view = folders.run(runId);
  const facts = ledger.get(
    watchedRow,
    `SELECT kind, record ->> 'finishedAt' AS finishedAt, time AS changedAt, owner ->> 'email' AS ownerEmail,
       config ->> 'resultsDir' IS NOT NULL AS wantsResults
     FROM runs JOIN folders ON folders.id = folder_id LEFT JOIN last_changes ON run_id = runs.id WHERE runs.id = ?`,
    runId,
  );
  return view && facts && { ...facts, view };
}

/** Those of its submissions or, while it has none, of the samples that were recorded without one. */
function runKeysOf(ledger: Ledger, { view, kind }: NonNullable<Run['watched']>): string[] {
  const linked = ledger.all(
    keyRow,
    'SELECT DISTINCT run_key AS runKey FROM run_submissions JOIN manifests USING (submission_id) WHERE run_id = ?',
    view.id,
  );
  if (linked.length > 0) return linked.map(({ runKey }) => runKey);
  if (view.facts?.id) return [runKeyOf(view.facts, [], view.path)];
  // Batches of loose files share their folder.
  const names = kind === 'loose' ? JSON.stringify(view.samples.map(({ name }) => name)) : null;
  return ledger
    .all(
      keyRow,
      `SELECT run_key AS runKey FROM manifests WHERE submission_id IS NULL
         AND (run ->> 'folder' = ?1 OR ?1 IN (SELECT value FROM json_each(roots)))
         AND (?2 IS NULL OR EXISTS (SELECT 1 FROM samples WHERE manifest = seq AND name IN (SELECT value FROM json_each(?2))))
       ORDER BY seq DESC LIMIT 1`,
      view.path,
      names,
    )
    .map(({ runKey }) => runKey);
}

function analysisOf(
  { ledger, submissions, deliveries }: OverviewPorts,
  sent: z.infer<typeof sentRow>,
): Analysis {
  const view = submissions.get(sent.id);
  const samplesWith = (condition: string): Set<string> => {
    const sql = `SELECT DISTINCT sample_id AS id FROM uploads WHERE submission_id = ? AND ${condition}`;
    return new Set(view.jobId === null ? ledger.all(idRow, sql, sent.id) : []);
  };
  return {
    ...sent,
    view,
    delivery: deliveries.stateOf(sent.id),
    saved: savedResultsOf(ledger, sent.id),
    unchecked: samplesWith(
      'NOT reused AND EXISTS (SELECT 1 FROM sources WHERE upload_id = uploads.id AND report IS NULL)',
    ),
    unstored: samplesWith('sha256 IS NULL'),
  };
}

/** Before its first plan, only the watcher knows a run's samples. */
function unplanned({ samples, name: run, state, detail }: RunView): Sample[] {
  return samples.map(({ id, name, negativeControl, positiveControl, reads = null, bases = null }) => ({
    id,
    analysis: null,
    outcome: {
      sample: name,
      remoteName: null,
      barcode: null,
      run,
      role: negativeControl ? 'negative-control' : positiveControl ? 'positive-control' : 'sample',
      outcome: state === 'waiting' || state === 'attention' ? 'waiting' : 'left-out',
      reason: detail,
      jobId: null,
      interim: false,
      reads,
      bases,
      meanQuality: null,
      hostReads: null,
    },
  }));
}
