/** What has gone wrong for good. It stands until a later analysis makes up for it, or a person has seen it. */
import { z } from 'zod';
import { firstFew, plural } from '../../../shared/format';
import { isUnsent, type OutcomeKind } from '../../../shared/outcome';
import type { Need } from '../../../shared/overview';
import { sampleInWords } from '../../../shared/outcome-wording';
import { json } from '../../ledger/columns';
import type { EventType } from '../../ledger/events';
import { FAILED } from '../../ledger/sql-lists';
import { savedResultsOf } from '../../results/saved-results';
import { deciding, type SampleRow } from '../../samples/outcomes';
import { rowsOfRuns } from '../../samples/rows';
import { groupBy } from '../../support/collections';
import { pathOf } from './path';
import { trouble, type Scene, type Trouble } from './trouble';

const MOST_NAMED = 8;
/** The run's page gives each sample's own reason. */
const UNSENT: Partial<Record<OutcomeKind, string>> = {
  'no-reads': 'No reads to send',
  'failed-qc': 'Failed a limit',
};
const WITHDRAWN = { code: 'withdrawn', title: 'An analysis was withdrawn' };

const sent = z.object({ id: z.string(), submissionId: z.string(), name: z.string(), runKey: z.string() });
const failedRow = sent.extend({ status: z.string() });
const missedRow = sent.extend({ samples: json(z.array(z.object({ sample: z.string() }))) });
const noticeRow = z.object({
  id: z.string(),
  submissionId: z.string(),
  title: z.string(),
  message: z.string(),
});

const withdrawnRow = z.object({ jobId: z.string(), message: z.string() });

const unseen = (id: string): string =>
  `NOT EXISTS (SELECT 1 FROM acknowledged WHERE acknowledged.id = ${id})`;

function news(
  { keys, ledger }: Scene,
  submissionId: string,
  words: Pick<Need, 'id' | 'code' | 'title' | 'message'>,
): Trouble[] {
  const key = keys.of({ submissionId });
  if (key === null) return [];
  const remedy = { type: 'open-run', key } as const;
  return [trouble({ ...words, path: pathOf(ledger, submissionId), remedy, canAcknowledge: true }, [key])];
}

/** A later try at the same sample, or the final analysis after an interim one. */
function takesOver({ manifest, outcome }: SampleRow, failed: SampleRow): boolean {
  if (isUnsent(outcome) || outcome.outcome === 'cancelled') return false;
  if (outcome.interim === failed.outcome.interim) return manifest > failed.manifest;
  return failed.outcome.interim && outcome.jobId !== null;
}

export function failedAnalyses(scene: Scene): Trouble[] {
  const { ledger } = scene;
  const needId = `jobs.status || ':' || own.id`;
  return ledger
    .all(
      failedRow,
      `SELECT ${needId} AS id, own.id AS submissionId, name, run_key AS runKey, jobs.status
       FROM jobs CROSS JOIN submission_facts AS own ON own.service = jobs.service AND job_id = jobs.id
       CROSS JOIN manifests ON submission_id = own.id
       WHERE jobs.status != 'success' AND jobs.status IN ${FAILED} AND ${unseen(needId)}
         AND (jobs.status != 'failure' OR NOT EXISTS (SELECT 1 FROM submission_facts WHERE follows = own.id AND state != 'cancelled'))`,
    )
    .flatMap(({ id, submissionId, name, runKey, status }) => {
      if (status === 'marked_in_error') {
        const dir = savedResultsOf(ledger, submissionId)?.dir;
        const message = `The service has withdrawn the analysis ${name}. Do not rely on its results${dir ? `, which were saved in ${dir}` : ''}.`;
        return news(scene, submissionId, {
          ...WITHDRAWN,
          id,
          message,
        });
      }
      const isStanding = [...groupBy(rowsOfRuns(ledger, [runKey]), (row) => row.id).values()].some((rows) =>
        rows.some(
          (row) =>
            row.submissionId === submissionId &&
            row.outcome.outcome === 'analysis-failed' &&
            !rows.some((other) => takesOver(other, row)),
        ),
      );
      const message = `${name} failed at the service, whose page may say why. It can be run again.`;
      return isStanding
        ? news(scene, submissionId, { id, code: 'analysis-failed', title: 'An analysis failed', message })
        : [];
    });
}

/** An analysis that was sent from elsewhere, whose results were saved here. */
export function withdrawnDownloads({ ledger }: Scene): Trouble[] {
  return ledger
    .all(
      withdrawnRow,
      `SELECT data ->> 'jobId' AS jobId, data ->> 'message' AS message FROM events WHERE type = 'results-withdrawn' AND json_valid(data)`,
    )
    .map(({ jobId, message }) =>
      trouble({
        ...WITHDRAWN,
        id: `withdrawn:${jobId}`,
        message,
        remedy: { type: 'open-analysis', jobId },
        canAcknowledge: true,
      }),
    );
}

export function samplesNotSent(scene: Scene): Trouble[] {
  const { ledger } = scene;
  const needId = `'samples-not-sent:' || events.seq`;
  return ledger
    .all(
      missedRow,
      `SELECT ${needId} AS id, own.id AS submissionId, name, run_key AS runKey, data -> 'samples' AS samples
       FROM events CROSS JOIN submission_facts AS own ON own.id = events.submission_id
       CROSS JOIN manifests ON manifests.submission_id = own.id
       WHERE type = 'samples-not-sent' AND ${unseen(needId)} AND json_valid(data)`,
    )
    .flatMap(({ id, submissionId, name, runKey, samples }) => {
      const told = new Set(samples.map(({ sample }) => sample));
      const missed = deciding(rowsOfRuns(ledger, [runKey]))
        .map(({ outcome }) => outcome)
        .filter((outcome) => isUnsent(outcome) && told.has(outcome.sample));
      if (missed.length === 0) return [];
      const causes = [...groupBy(missed, ({ outcome }) => outcome)].map(
        ([kind, alike]) =>
          `${UNSENT[kind] ?? 'Left out'}: ${firstFew(alike.map(sampleInWords), MOST_NAMED)}.`,
      );
      return news(scene, submissionId, {
        id,
        code: 'samples-not-sent',
        title: `${plural(missed.length, 'sample was', 'samples were')} not sent`,
        message: `${name} was submitted without ${plural(missed.length, 'sample')}. ${causes.join(' ')}`,
      });
    });
}

/** Reads that left under privacy options which have since been changed. */
export const readsThatLeft = (scene: Scene): Trouble[] => asTold(scene, 'recipe-changed', 'already-left');

export const doubles = (scene: Scene): Trouble[] => asTold(scene, 'sent-twice', 'sent-twice');

/** A need for each event of this type, in the words of its alert. */
function asTold(scene: Scene, type: EventType, code: string): Trouble[] {
  const needId = `'${code}:' || seq`;
  return scene.ledger
    .all(
      noticeRow,
      `SELECT ${needId} AS id, events.submission_id AS submissionId, title, message
       FROM events CROSS JOIN notices ON notices.submission_id = events.submission_id AND event_seq = seq
       WHERE events.type = '${type}' AND ${unseen(needId)}`,
    )
    .flatMap(({ submissionId, ...words }) => news(scene, submissionId, { ...words, code }));
}
