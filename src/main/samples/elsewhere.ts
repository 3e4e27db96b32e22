/** The ledger's copy of what the lab's other workstations have sent. */
import { z } from 'zod';
import { sentElsewhere, type SentElsewhere } from '../../shared/lab';
import type { Page, PageRequest } from '../../shared/page';
import { hasEnded } from '../../shared/service/enums';
import { json } from '../ledger/columns';
import type { Ledger } from '../ledger/ledger';
import { fateOf, type SampleRow } from './outcomes';

type Sample = SentElsewhere['samples'][number];

const entryRow = z.object({ entry: json(sentElsewhere) }).transform(({ entry }) => entry);
const searchRow = z.object({ entry: json(sentElsewhere), seen: z.string().nullable() });

const folded = (text: string): string => text.normalize().toLowerCase().replaceAll('ς', 'σ');
const wordsOf = (...texts: (string | null | undefined)[]): string => folded(texts.join('\n'));
const ofSample = ({ name, remoteName, barcode }: Sample): string => wordsOf(name, remoteName, barcode);
const ofWhole = ({ submissionId, name, codedName, jobId, run }: SentElsewhere): string =>
  wordsOf(submissionId, name, codedName, jobId, run?.id, run?.name, run?.flowCell);

/** A later entry of a journal replaces an earlier one. This ledger's own submissions are left out. */
export function keepSentElsewhere(
  ledger: Ledger,
  folderId: string,
  number: number,
  entry: SentElsewhere,
): void {
  ledger.run(
    `INSERT INTO sent_elsewhere SELECT ?1, ?2, ?3, ?4, ?5, ?6 WHERE NOT EXISTS (
       SELECT 1 FROM submission_facts WHERE id = ?1 AND job_id IS NOT NULL)
     ON CONFLICT DO UPDATE SET (folder_id, number, code, words, entry) = (?2, ?3, ?4, ?5, ?6)
     WHERE folder_id != ?2 OR number < ?3`,
    entry.submissionId,
    folderId,
    number,
    entry.codedName,
    [ofWhole(entry), ...entry.samples.map(ofSample)].join('\n'),
    JSON.stringify(entry),
  );
}

export function sentUnderCodes(ledger: Ledger, codes: readonly string[]): SentElsewhere[] {
  const sql =
    'SELECT entry FROM sent_elsewhere WHERE code IN (SELECT value FROM json_each(?)) ORDER BY rowid';
  return ledger.all(entryRow, sql, JSON.stringify(codes));
}

/** Newest first, each with the samples that match: all of them where the analysis or its run does. */
export function searchElsewhere(
  ledger: Ledger,
  typed: string,
  { offset, limit }: PageRequest,
): Page<SentElsewhere> {
  const text = folded(typed.trim());
  if (text === '') return { items: [], total: 0 };
  const matching = 'sent_elsewhere WHERE instr(words, ?)';
  const rows = ledger.all(
    searchRow,
    `SELECT entry, (SELECT status FROM jobs WHERE service = entry ->> 'service' AND id = entry ->> 'jobId') AS seen
     FROM ${matching} ORDER BY entry ->> 'sentAt' DESC LIMIT ? OFFSET ?`,
    text,
    limit,
    offset,
  );
  return {
    items: rows.map(({ entry, seen }) => ({
      ...entry,
      jobStatus: latestOf(entry.jobStatus, seen),
      samples: entry.samples.filter(
        (sample) => ofWhole(entry).includes(text) || ofSample(sample).includes(text),
      ),
    })),
    total: ledger.count(matching, text),
  };
}

/** Whichever status of a job is further on: the one that its sender reported, or the one seen here. */
function latestOf(told: string | null, seen: string | null): string | null {
  const stageOf = (status: string | null): number =>
    status === null ? 0 : status === 'marked_in_error' ? 3 : hasEnded(status) ? 2 : 1;
  return stageOf(told) > stageOf(seen) ? told : seen;
}

/** `manifest` ranks it among the rows of its run. */
export function rowsElsewhere(entry: SentElsewhere, manifest: number): SampleRow[] {
  const { submissionId, runKey, jobId, interim, workstation, email } = entry;
  const fate = fateOf({
    ...entry,
    state: 'submitted',
    holdMessage: null,
    awaitsApproval: false,
    runWait: null,
  });
  return entry.samples.map(({ id, name, unsent, ...facts }) => ({
    manifest,
    submissionId,
    runKey,
    id,
    isMissed: false,
    outcome: {
      sample: name,
      ...facts,
      run: entry.run?.name ?? null,
      ...(unsent ?? fate),
      jobId: unsent ? null : jobId,
      interim,
      sentFrom: { workstation, email },
    },
  }));
}
