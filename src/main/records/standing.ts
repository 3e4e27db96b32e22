/** All of a run's submissions taken together. */
import { z } from 'zod';
import type { RunFacts } from '../../shared/draft-sample';
import { isUnsent } from '../../shared/outcome';
import type { LeftOutPath, ReceiptSummary, RunStanding, SampleProgress } from '../../shared/receipt';
import { flag } from '../ledger/columns';
import type { Ledger } from '../ledger/ledger';
import { provenance } from '../samples/manifest';
import { inNoAnalysis, type SampleRow } from '../samples/outcomes';
import { groupBy } from '../support/collections';

const NOT_READS = new Set(['not-reads', 'sheet', 'hidden', 'special-file', 'reached-twice', 'link-loop']);
const PROGRESS: SampleProgress[] = ['not-analysed', 'analysed', 'saved'];

const memberRow = provenance.pick({ leftOut: true }).extend({
  id: z.string().nullable(),
  isGrowing: flag,
  /** It was made from the finished run, and not from another analysis. */
  isWhole: flag,
});
const MEMBERS = `SELECT id, left_out AS leftOut, coalesce(NOT sealed AND state != 'cancelled', 0) AS isGrowing,
    coalesce(sealed AND NOT interim AND follows IS NULL, 1) AS isWhole
  FROM manifests LEFT JOIN submission_facts ON id = submission_id WHERE run_key = ? ORDER BY manifests.seq`;
const sourceRow = z.object({ fingerprint: z.string(), sampleId: z.string(), path: z.string() });
const SOURCES =
  'SELECT fingerprint, sample_id AS sampleId, path FROM sources JOIN uploads ON id = upload_id WHERE submission_id = ?';

export const isReads = ({ code }: LeftOutPath): boolean => !NOT_READS.has(code);

function rankOf({ job, supersededBy, resultsSaved }: ReceiptSummary): number {
  if (job?.status !== 'success' || supersededBy) return 0;
  return resultsSaved === 'all' ? 2 : 1;
}

export function standingOf(
  ledger: Ledger,
  { runKey, run, rows }: { runKey: string; run: RunFacts; rows: SampleRow[] },
  summaryFor: (submissionId: string) => ReceiptSummary,
): RunStanding {
  const members = ledger.all(memberRow, MEMBERS, runKey);
  const sent = groupBy(
    rows.filter(({ outcome }) => !isUnsent(outcome)),
    ({ submissionId }) => submissionId,
  );
  const best = new Map<string, { row: SampleRow; rank: number }>();
  const chosenPaths = new Set<string>();
  for (const [id, own] of sent) {
    if (id === null) continue;
    const rank = rankOf(summaryFor(id));
    // With several submissions, samples are compared by their files, so that an interim or a correction counts only
    // for the reads it holds.
    const sources = members.length > 1 ? ledger.all(sourceRow, SOURCES, id) : [];
    const contents = groupBy(sources, ({ sampleId }) => sampleId);
    for (const row of own)
      for (const content of contents.get(row.id)?.map(({ fingerprint }) => fingerprint) ?? [row.id])
        if (rank >= (best.get(content)?.rank ?? 0)) best.set(content, { row, rank });
    for (const { path } of sources) chosenPaths.add(path);
  }
  const unsent = inNoAnalysis(rows);
  // A sample that a correction has left out is no longer chosen.
  const unsentIds = new Set(unsent.map(({ id }) => id));
  const least = new Map<string, { row: SampleRow; rank: number }>();
  for (const found of best.values())
    if (!unsentIds.has(found.row.id) && found.rank < (least.get(found.row.id)?.rank ?? Infinity))
      least.set(found.row.id, found);
  const samples = [...least.values()].map(({ row, rank }) => ({
    name: row.outcome.sample,
    progress: PROGRESS[rank] ?? 'not-analysed',
  }));
  const partial = members.some(({ isGrowing }) => isGrowing) || !members.some(({ isWhole }) => isWhole);
  const lacksListed = unsent.some(({ isMissed, outcome }) => isMissed && outcome.outcome !== 'left-out');
  const leftOut = new Map(members.flatMap((member) => member.leftOut).map((entry) => [entry.path, entry]));
  return {
    run,
    complete:
      !partial && !lacksListed && samples.length > 0 && samples.every(({ progress }) => progress === 'saved'),
    partial,
    samples,
    notSent: unsent.map(({ outcome }) => outcome),
    leftOut: [...leftOut.values()].filter((entry) => isReads(entry) && !chosenPaths.has(entry.path)),
  };
}
