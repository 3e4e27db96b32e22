/** What a run's page shows besides its row. */
import { z } from 'zod';
import { NOTICE_TYPES } from '../../shared/notice';
import type { RunPage } from '../../shared/overview';
import type { EventType } from '../ledger/events';
import type { Ledger } from '../ledger/ledger';
import { entryInWords } from '../records/audit-wording';
import { outputsBySample } from '../results/sample-outputs';
import { SampleStore } from '../samples/store';
import type { Analysis, Run } from './run';

/** What people did, which raises no notice. */
const STEPS = {
  accepted: 'Queued',
  approve: 'Approved',
  pause: 'Paused',
  resume: 'Resumed',
  retry: 'Tried again',
  cancel: 'Cancelled',
  'send-anyway': 'Sent anyway',
  'qc-overridden': 'Limits overridden',
} satisfies Partial<Record<EventType, string>>;
const TITLES: Partial<Record<string, string>> = STEPS;

const dated = z.object({ seq: z.number(), time: z.string() });
const noticeRow = dated.extend({ type: z.enum(NOTICE_TYPES), title: z.string(), message: z.string() });
const eventRow = dated.extend({ type: z.string(), data: z.string() });

export function detailsOf(
  ledger: Ledger,
  run: Run,
): Pick<RunPage, 'watched' | 'analyses' | 'samples' | 'timeline'> {
  const outputs = new Map(run.analyses.map((analysis) => [analysis, outputsOf(ledger, analysis)]));
  return {
    watched: run.watched?.view ?? null,
    analyses: run.analyses.toReversed().map(({ view, saved, interim }) => ({
      submission: view,
      interim,
      credits: view.jobId === null ? null : view.sampleCount,
      resultsDir: saved?.dir ?? null,
    })),
    samples: run.samples.map(({ outcome, analysis }) => ({
      ...outcome,
      outputs: (analysis && outputs.get(analysis)?.get(outcome.remoteName)) ?? [],
    })),
    timeline: timelineOf(ledger, run),
  };
}

/** By the sample's name at the service. All of the analysis's samples are weighed, also those that a later one took over. */
function outputsOf(ledger: Ledger, { id, saved }: Analysis): Map<string | null, string[]> {
  const samples = saved ? outputsBySample(new SampleStore(ledger).outcomes(id), saved.outputs) : [];
  return new Map(samples.filter(({ jobId }) => jobId !== null).map((own) => [own.remoteName, own.outputs]));
}

function timelineOf(ledger: Ledger, { analyses, watched }: Run): RunPage['timeline'] {
  const columns = 'event_seq AS seq, notices.time, notices.type, title, message';
  const notices = ledger.all(
    noticeRow,
    `SELECT ${columns} FROM notices WHERE submission_id IN (SELECT value FROM json_each(?))
     UNION ALL SELECT ${columns} FROM notices CROSS JOIN events ON events.seq = event_seq
     WHERE notices.submission_id IS NULL AND path = ? AND data ->> 'runId' = ?`,
    JSON.stringify(analyses.map(({ id }) => id)),
    watched?.view.path ?? null,
    watched?.view.id ?? null,
  );
  const steps = analyses.flatMap(({ id, view }) =>
    ledger
      .all(eventRow, 'SELECT seq, time, type, data FROM events WHERE submission_id = ?', id)
      .flatMap(({ seq, time, type, data }) => {
        const title = TITLES[type];
        return title
          ? { seq, time, type: 'step' as const, title, message: entryInWords(type, data, view.name) }
          : [];
      }),
  );
  return [...notices, ...steps]
    .sort((a, b) => a.seq - b.seq)
    .map(({ time, type, title, message }) => ({ time, type, title, message }));
}
