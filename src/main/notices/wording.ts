/** Which of the ledger's events a person is told of, and in what words. */
import { z } from 'zod';
import { JOB_STATUS_LABELS, labelOf } from '../../shared/labels';
import type { NoticeType } from '../../shared/notice';
import { hasEnded, hasFailed } from '../../shared/service/enums';
import type { Ledger } from '../ledger/ledger';
import type { Submissions } from '../submissions/submissions';
import { FolderStore } from '../watch/folders/store';
import { lapseMark, type StoredEvent, type Wording } from './store';

type Tools = { ledger: Ledger; submissions: Submissions };
type Teller = (tools: Tools, event: StoredEvent) => Wording[];

const place = z.object({ folderId: z.string(), path: z.string(), name: z.string(), message: z.string() });
const transition = z.object({
  from: z.string(),
  to: z.string(),
  approved: z.boolean().optional(),
  hold: z.object({ message: z.string() }).optional(),
});
const jobChange = z.object({
  service: z.string(),
  jobId: z.string(),
  status: z.string(),
  previous: z.string().nullable(),
});
const user = z.object({ service: z.string(), userId: z.string(), message: z.string() });
const withMessage = z.object({ message: z.string() });

function about({ ledger, submissions }: Tools, submissionId: string) {
  const run = ledger.get(
    z.object({ path: z.string() }),
    `SELECT path FROM runs WHERE ?1 IN (SELECT value FROM json_each(record, '$.submissions'))
       OR ?1 IN (SELECT value FROM json_each(requests, '$.interim')) ORDER BY id DESC LIMIT 1`,
    submissionId,
  );
  const view = submissions.get(submissionId);
  const say = (type: NoticeType, title: string, message: string): Wording => ({
    type,
    title,
    message,
    submissionId,
    path: run?.path ?? null,
  });
  return { view, say };
}

function ending(tools: Tools, submissionId: string, status: string): Wording {
  const { view, say } = about(tools, submissionId);
  if (!hasFailed(status)) return say('finished', 'Analysis finished', `${view.name} has finished.`);
  const label = labelOf(JOB_STATUS_LABELS, status);
  return say(
    'failed',
    'Analysis failed',
    `${view.name} did not succeed (${label}). Its page on the service may say why.`,
  );
}

const ofTransition: Teller = (tools, { seq, type, submissionId, data }) => {
  const { from, to, approved, hold } = transition.parse(data);
  const wantsApproval = type === 'sealed' && approved === false;
  const isNews = from !== to && (to === 'submitted' || to === 'held');
  if (submissionId === null || !(isNews || wantsApproval)) return [];
  const { view, say } = about(tools, submissionId);
  if (wantsApproval)
    return [
      say(
        'held',
        'Waiting for your approval',
        `${view.name} is whole. Approve it in the queue to start its analysis.`,
      ),
    ];
  if (to === 'held')
    return [
      say(
        'held',
        'A submission needs you',
        `${view.name}: ${hold?.message ?? view.reason ?? 'See the queue.'}`,
      ),
    ];

  const submitted = say('submitted', 'Submitted', `${view.name} was submitted for analysis.`);
  // A job that was found by looking for it may have ended before it was known to be ours.
  const hasOwnEvent = (): boolean =>
    tools.ledger.get(
      z.object({}),
      "SELECT 1 FROM events WHERE seq > ? AND type = 'job-status' AND data ->> 'jobId' = ? LIMIT 1",
      seq,
      view.jobId,
    ) !== null;
  return view.jobStatus !== null && hasEnded(view.jobStatus) && !hasOwnEvent()
    ? [submitted, ending(tools, submissionId, view.jobStatus)]
    : [submitted];
};

const ofJob: Teller = (tools, { data }) => {
  const { service, jobId, status, previous } = jobChange.parse(data);
  if (!hasEnded(status) || (hasFailed(status) && hasFailed(previous ?? ''))) return [];
  return tools.ledger
    .all(
      z.object({ id: z.string() }),
      'SELECT id FROM submissions WHERE service = ? AND job_id = ?',
      service,
      jobId,
    )
    .map(({ id }) => ending(tools, id, status));
};

const ofPlace =
  (type: NoticeType, title: string, word = ({ message }: z.infer<typeof place>) => message): Teller =>
  ({ ledger }, { data }) => {
    const found = place.parse(data);
    const lapse =
      type === 'signed-out' ? lapseMark(new FolderStore(ledger).get(found.folderId)?.owner ?? null) : null;
    return [{ type, title, message: word(found), path: found.path, lapse }];
  };

const named = ({ name, message }: z.infer<typeof place>): string =>
  message.includes(name) ? message : `${name}: ${message}`;

const ofUser =
  (type: NoticeType, title: string): Teller =>
  (_, { data }) => {
    const found = user.parse(data);
    return [{ type, title, message: found.message, lapse: type === 'signed-out' ? lapseMark(found) : null }];
  };

const ofDelivery =
  (type: NoticeType, title: string): Teller =>
  (tools, { submissionId, data }) => {
    if (submissionId === null) return [];
    const { view, say } = about(tools, submissionId);
    return [say(type, title, `${view.name}: ${withMessage.parse(data).message}`)];
  };

/** By the type of event. */
export const TELLERS: Record<string, Teller> = {
  submitted: ofTransition,
  link: ofTransition,
  hold: ofTransition,
  sealed: ofTransition,
  'settled-without-job': ofTransition,
  'job-status': ofJob,
  'results-withdrawn': (_, { data }) => [
    { type: 'failed', title: 'Saved results are marked in error', message: withMessage.parse(data).message },
  ],
  'policy-broken': (_, { data }) => [
    { type: 'held', title: 'Nothing is being sent', message: withMessage.parse(data).message },
  ],
  'run-waiting': ofPlace('waiting', 'Waiting', named),
  'run-attention': ofPlace('held', 'A run needs you', named),
  'folder-watching': ofPlace('watching', 'Watching', ({ path }) => `Watching ${path}`),
  'folder-lost': ofPlace('folder-lost', 'A watched folder cannot be read'),
  'folder-signed-out': ofPlace('signed-out', 'Sign in to go on'),
  'sign-in-needed': ofUser('signed-out', 'Sign in to go on'),
  'sign-in-ending': ofUser('sign-in-ending', 'A sign-in ends soon'),
  'credits-low': ofUser('credits-low', 'Credits are running low'),
  'results-saved': ofDelivery('results-saved', 'Results saved'),
  'results-failing': ofDelivery('held', 'Results cannot be saved'),
};
