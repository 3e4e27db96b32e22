/** Answers "was this sample ever sent?" and "has all of this run been analysed and saved?". */
import { z } from 'zod';
import { isUnsent } from '../../shared/outcome';
import { pageOf, type PageRequest } from '../../shared/page';
import type { History, HistoryHit, ReceiptSummary } from '../../shared/receipt';
import { json } from '../ledger/columns';
import type { Ledger } from '../ledger/ledger';
import { rowsElsewhere, searchElsewhere } from '../samples/elsewhere';
import { deciding, type SampleRow } from '../samples/outcomes';
import { rowsOfRuns } from '../samples/rows';
import { searchManifests, type Match } from '../samples/search';
import { groupBy } from '../support/collections';
import { isReads, standingOf } from './standing';
import { summaryOf } from './summaries';

const filesRow = z.object({ id: z.string(), files: z.number(), filesStored: z.number() });
const filesRows = z.object({ samples: json(z.array(filesRow)) });
const FILES = `SELECT json_group_array(json_object('id', sample_id, 'files', files, 'filesStored', stored)) AS samples FROM
  (SELECT sample_id, count(*) AS files, count(sha256) AS stored FROM uploads WHERE submission_id = ? GROUP BY sample_id)`;

export function findMatches(ledger: Ledger, typed: string): Match[] {
  const text = typed.trim();
  return text === '' ? [] : searchManifests(ledger, text);
}

/** Submissions come a page at a time, with their runs. The runs that made none come with the first page. */
export function historyOf(
  ledger: Ledger,
  text: string,
  matches: readonly Match[],
  page: PageRequest,
): History {
  const { items, total } = pageOf(
    matches.filter((match): match is Match & { submissionId: string } => match.submissionId !== null),
    page,
  );
  const withoutSubmission =
    page.offset === 0 ? matches.filter(({ submissionId }) => submissionId === null) : [];
  const runs = groupBy([...items, ...withoutSubmission], ({ runKey }) => runKey);
  const rows = rowsOfRuns(ledger, [...runs.keys()]);
  const rowsByRun = groupBy(rows, ({ runKey }) => runKey);
  const wanted = new Map(
    matches.map(({ manifest, sampleIds }) => [manifest, sampleIds && new Set(sampleIds)]),
  );
  const isMatch = ({ manifest, id }: SampleRow): boolean => {
    const ids = wanted.get(manifest);
    return ids === null || ids?.has(id) === true;
  };
  const matching = groupBy(rows.filter(isMatch), ({ manifest }) => manifest);
  const summaries = new Map(items.map(({ submissionId: id }) => [id, summaryOf(ledger, id)]));
  const summaryFor = (id: string): ReceiptSummary => summaries.get(id) ?? summaryOf(ledger, id);
  const elsewhere = searchElsewhere(ledger, text, {
    offset: Math.max(0, page.offset - total),
    limit: page.limit - items.length,
  });
  const theirs = groupBy(
    elsewhere.items.flatMap((entry, index) => rowsElsewhere(entry, -index)),
    ({ runKey }) => runKey,
  );
  // How such a run stands is known only where it was sent.
  const isTheirs = (runKey: string): boolean =>
    theirs.has(runKey) && !rowsByRun.get(runKey)?.some(({ outcome }) => outcome.jobId !== null);
  return {
    items: items.map((match) =>
      hitOf(ledger, summaryFor(match.submissionId), match, matching.get(match.manifest) ?? []),
    ),
    total,
    runs: [...runs].flatMap(([runKey, [newest]]) =>
      newest?.run && !isTheirs(runKey)
        ? standingOf(ledger, { runKey, run: newest.run, rows: rowsByRun.get(runKey) ?? [] }, summaryFor)
        : [],
    ),
    elsewhere,
    outcomes: [...new Set([...runs.keys(), ...theirs.keys()])]
      .flatMap((runKey) =>
        deciding([...(rowsByRun.get(runKey)?.filter(isMatch) ?? []), ...(theirs.get(runKey) ?? [])]),
      )
      .map(({ outcome }) => outcome),
  };
}

function hitOf(ledger: Ledger, summary: ReceiptSummary, match: Match, rows: SampleRow[]): HistoryHit {
  const { run, interim, sampleIds, leftOut } = match;
  const counts = new Map(
    ledger.one(filesRows, FILES, summary.submissionId).samples.map((row) => [row.id, row]),
  );
  const sent = rows.filter(({ outcome }) => !isUnsent(outcome));
  return {
    ...summary,
    run,
    interim,
    samples: sent.map(({ id, outcome: { sample, remoteName, barcode } }) => {
      const { files = 0, filesStored = 0 } = counts.get(id) ?? {};
      const code = summary.codedName === null ? null : remoteName;
      return { name: sample, ...(code && { code }), barcode, files, filesStored };
    }),
    notSent: rows.length - sent.length,
    leftOut: sampleIds ? leftOut : leftOut.filter(isReads),
  };
}
