/** Which of the ledger's events a person is told of, and in what words. */
import { dirname } from 'node:path';
import { TOO_OLD } from '../../shared/settings';
import { z } from 'zod';
import { withCode } from '../../shared/codebook';
import { firstFew, formatBytes, plural } from '../../shared/format';
import { JOB_STATUS_LABELS, labelOf } from '../../shared/labels';
import { FAILED_QC, passedInWords } from '../../shared/limits';
import type { NoticeType } from '../../shared/notice';
import { sampleInWords } from '../../shared/outcome-wording';
import { hasEnded, hasFailed } from '../../shared/service/enums';
import { idRow } from '../ledger/columns';
import { isEventType, type EventData, type EventType } from '../ledger/events';
import type { Ledger, RecordedEvent } from '../ledger/ledger';
import { EMPTIED } from '../samples/outcomes';
import type { Submissions } from '../submissions/submissions';
import { groupBy, sumOf } from '../support/collections';
import { FolderStore } from '../watch/folders/store';
import { RunStore } from '../watch/runs/store';
import { lapseMark, type Wording } from './store';

type Tools = { ledger: Ledger; submissions: Submissions };
type Told<Data> = { seq: number; type: EventType; submissionId: string | null; data: Data };
type Teller<Data> = (tools: Tools, event: Told<Data>) => Wording[];
type Place = EventData<'folder-lost'>;

const pathRow = z.object({ path: z.string() });

function about({ ledger, submissions }: Tools, submissionId: string) {
  const view = submissions.get(submissionId);
  const path = new RunStore(ledger).pathOf(submissionId);
  const say = (type: NoticeType, title: string, message: string): Wording => ({
    type,
    title,
    message,
    submissionId,
    path,
  });
  return { view, name: withCode(view.name, view.codedName), say };
}

const WITHDRAWN = { type: 'failed', code: 'withdrawn', title: 'An analysis was withdrawn' } as const;

function withdrawal(tools: Tools, submissionId: string): Wording {
  const { name, say } = about(tools, submissionId);
  const paths = tools.ledger.all(
    pathRow,
    'SELECT path FROM saved_outputs JOIN submission_facts USING (service, job_id) WHERE id = ? ORDER BY length(path)',
    submissionId,
  );
  const saved = paths[0]
    ? `Do not rely on its results: ${plural(paths.length, 'file was', 'files were')} already saved in ${dirname(paths[0].path)}, and Readlift deletes none.`
    : 'Readlift has saved none of its results. Do not rely on any that were taken from the service.';
  const message = `The service has withdrawn the analysis ${name}, marking it in error. ${saved}`;
  return { ...say(WITHDRAWN.type, WITHDRAWN.title, message), ...WITHDRAWN };
}

function ending(tools: Tools, submissionId: string, status: string): Wording {
  if (status === 'marked_in_error') return withdrawal(tools, submissionId);
  const { name, say } = about(tools, submissionId);
  if (!hasFailed(status)) return say('finished', 'Analysis finished', `${name} has finished.`);
  const label = labelOf(JOB_STATUS_LABELS, status);
  return say(
    'failed',
    'Analysis failed',
    `${name} did not succeed (${label}). Its page on the service may say why.`,
  );
}

const ofTransition: Teller<EventData<'submitted'>> = (tools, { seq, type, submissionId, data }) => {
  const { from, to, approved, hold } = data;
  // A run is sealed again after each edit in its Review, which is no news.
  const wasAsked = (id: string): boolean =>
    tools.ledger.events(['sealed', 'approve'], { submissionId: id }).findLast((event) => event.seq < seq)
      ?.data.approved === false;
  const wantsApproval =
    type === 'sealed' && approved === false && submissionId !== null && !wasAsked(submissionId);
  const isNews = from !== to && (to === 'submitted' || to === 'held');
  if (submissionId === null || !(isNews || wantsApproval)) return [];
  const { view, name, say } = about(tools, submissionId);
  if (wantsApproval)
    return [say('held', 'Waiting for your approval', `${name} is whole. Approve it to start its analysis.`)];
  if (to === 'held')
    return [
      say(
        'held',
        'A submission needs you',
        `${name}: ${hold?.message ?? view.reason ?? 'It cannot go on by itself.'}`,
      ),
    ];

  const submitted = say('submitted', 'Submitted', `${name} was submitted for analysis.`);
  // A job that was found by looking for it may have ended before it was known to be ours.
  const hasOwnEvent = (): boolean =>
    tools.ledger.events(['job-status'], { after: seq }).some((later) => later.data.jobId === view.jobId);
  return view.jobStatus !== null && hasEnded(view.jobStatus) && !hasOwnEvent()
    ? [submitted, ending(tools, submissionId, view.jobStatus)]
    : [submitted];
};

const ofJob: Teller<EventData<'job-status'>> = (tools, { data: { service, jobId, status, previous } }) => {
  // Outputs of a failed analysis can have been saved too, so its withdrawal is still news.
  if (!hasEnded(status) || (status === 'failure' && hasFailed(previous ?? ''))) return [];
  return tools.ledger
    .all(idRow, 'SELECT id FROM submission_facts WHERE service = ? AND job_id = ?', service, jobId)
    .map((id) => ending(tools, id, status));
};

const ofUnsent: Teller<EventData<'samples-not-sent'>> = (
  tools,
  { submissionId, data: { samples, passed = 0 } },
) => {
  if (submissionId === null) return [];
  const { name, say } = about(tools, submissionId);
  const causes = [...groupBy(samples, ({ reason }) => reason)].map(
    ([reason, alike]) => `${alike.map(sampleInWords).join(', ')}: ${reason ?? ''}`,
  );
  if (samples.some(({ outcome }) => outcome === FAILED_QC)) {
    const failed = samples.filter(
      ({ outcome, role }) => outcome !== 'left-out' && role !== 'negative-control',
    );
    const title = passedInWords(passed + failed.length, failed.length);
    const names = failed.map(({ sample }) => sample).join(', ');
    return [say('samples-not-sent', title, `${name}: ${title}: ${names}. ${causes.join(' ')}`)];
  }
  const listed = samples.some(({ reason }) => reason === EMPTIED.reason) ? '' : ' that its sheet lists';
  const message = `${name} was submitted without ${plural(samples.length, 'sample')}${listed}. ${causes.join(' ')}`;
  return [
    say('samples-not-sent', `${plural(samples.length, 'sample was', 'samples were')} not sent`, message),
  ];
};

const MOST_NAMED = 8;

const ofRecipe: Teller<EventData<'recipe-changed'>> = (tools, { submissionId, data: { was, left } }) => {
  if (submissionId === null || left.length === 0) return [];
  const { name, say } = about(tools, submissionId);
  const samples = firstFew([...new Set(left.map(({ sample }) => sample))], MOST_NAMED);
  const amount = `${plural(left.length, 'file')} (at least ${formatBytes(sumOf(left, ({ bytes }) => bytes))})`;
  const names = was?.keyId ? 'coded names' : 'your own names';
  const host = was?.host ? `filtered by the earlier index “${was.host.name}”` : 'with no host reads removed';
  const message = `${name}: its privacy options or host index changed, so its uploads begin again. ${amount} of ${samples} had already left, under ${names} and ${host}. No analysis will use them, but the service cannot delete them.`;
  return [say('held', 'Some reads had already left', message)];
};

const ofDouble: Teller<EventData<'sent-twice'>> = (tools, { submissionId, data }) => {
  if (submissionId === null) return [];
  const { name, say } = about(tools, submissionId);
  return [
    { ...say('held', 'The same reads were sent twice', `${name}: ${data.message}`), code: 'sent-twice' },
  ];
};

const ofPlace =
  (type: NoticeType, title: string, word = ({ message }: Place) => message): Teller<Place> =>
  ({ ledger }, { data }) => {
    const lapse =
      type === 'signed-out' ? lapseMark(new FolderStore(ledger).get(data.folderId)?.owner ?? null) : null;
    return [{ type, title, message: word(data), path: data.path, lapse }];
  };

/** News of a whole folder has the folder's path for a name, and its message already says where. */
const named = ({ name, path, message }: Place): string => (name === path ? message : `${name}: ${message}`);

const ofUser =
  (type: NoticeType, title: string): Teller<EventData<'sign-in-needed'>> =>
  (_, { data }) => [
    { type, title, message: data.message, lapse: type === 'signed-out' ? lapseMark(data) : null },
  ];

const ofDelivery =
  (type: NoticeType, title: string): Teller<{ message: string }> =>
  (tools, { submissionId, data }) => {
    if (submissionId === null) return [];
    const { name, say } = about(tools, submissionId);
    return [say(type, title, `${name}: ${data.message}`)];
  };

const TELLERS: { [T in EventType]?: Teller<EventData<T>> } = {
  submitted: ofTransition,
  link: ofTransition,
  hold: ofTransition,
  sealed: ofTransition,
  'settled-without-job': ofTransition,
  'samples-not-sent': ofUnsent,
  'recipe-changed': ofRecipe,
  'sent-twice': ofDouble,
  'job-status': ofJob,
  'results-withdrawn': (_, { data: { message } }) => [{ ...WITHDRAWN, message }],
  'policy-broken': (_, { data: { message } }) => [{ type: 'held', title: 'Nothing is being sent', message }],
  'too-old': (_, { data: { message } }) => [
    { type: 'held', code: TOO_OLD, title: 'Readlift needs updating', message },
  ],
  'run-waiting': ofPlace('waiting', 'Waiting', named),
  'run-attention': ofPlace('held', 'A run needs you', named),
  'folder-watching': ofPlace('watching', 'Watching', ({ path }) => `Watching ${path}`),
  'folder-lost': ofPlace('folder-lost', 'A watched folder cannot be read'),
  'folder-back': ofPlace('folder-back', 'A watched folder is back'),
  overdue: (_, { submissionId, data: { path, code, title, message } }) => [
    { type: 'overdue', submissionId, path, code, title, message },
  ],
  'disk-low': (_, { data: { wasTold, path, code, title, message } }) =>
    wasTold ? [] : [{ type: 'disk-low', path, code, title, message }],
  'notify-failing': (_, { data: { code, message } }) => [
    { type: 'notify-failing', code, title: 'Alerts are not getting through', message },
  ],
  'folder-signed-out': ofPlace('signed-out', 'Sign in to go on'),
  'sign-in-needed': ofUser('signed-out', 'Sign in to go on'),
  'sign-in-ending': ofUser('sign-in-ending', 'A sign-in ends soon'),
  'credits-low': ofUser('credits-low', 'Credits are running low'),
  'results-saved': ofDelivery('results-saved', 'Results saved'),
  'results-failing': ofDelivery('held', 'Results cannot be saved'),
};

export const TOLD_EVENTS = Object.keys(TELLERS).filter(isEventType);

export function wordingsOf<T extends EventType>(tools: Tools, event: RecordedEvent<T>): Wording[] {
  return TELLERS[event.type]?.(tools, event) ?? [];
}
