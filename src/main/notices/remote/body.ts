/** What a webhook is told. Every word is chosen from the tables here, so no name or path of a notice can get in. */
import { hostname } from 'node:os';
import { minuteInUtc, plural } from '../../../shared/format';
import type { NoticeType } from '../../../shared/notice';

/** All that is known here of a notice. */
export type Signal = {
  type: NoticeType | 'test';
  code: string | null;
  time: string;
  counts?: { samples: number; notSent: number };
};
type Type = Signal['type'];

const HEADLINES: Partial<Record<Type, string>> = {
  submitted: 'An analysis was submitted.',
  finished: 'An analysis has finished.',
  failed: 'An analysis did not succeed.',
  held: 'Work is held until a person looks at it.',
  'samples-not-sent': 'A run was submitted without some of its samples.',
  overdue: 'Work is overdue.',
  'disk-low': 'A disk needs attention.',
  'folder-lost': 'A watched folder cannot be read.',
  'folder-back': 'A watched folder can be read again.',
  'signed-out': 'Work is waiting for someone to sign in.',
  'sign-in-ending': 'A sign-in ends soon.',
  'credits-low': 'Credits are running low.',
  test: 'This is a test. Alerts will arrive here.',
};

const alike = (codes: string[], words: string) => codes.map((code) => [code, words] as const);

const CAUSES = new Map<string, string>([
  ['withdrawn', 'The service has withdrawn it: do not rely on its results.'],
  ['needs-sheet', 'A finished run has no sample sheet.'],
  ['needs-approval', 'A finished run is waiting for approval.'],
  ['nothing-chosen', 'The folder’s filters skip a whole run.'],
  ['nothing-to-send', 'A finished run has no reads to send.'],
  ['needs-control', 'A finished run has no negative control.'],
  ['sheet-mismatch', 'A run does not match its sample sheet.'],
  ['mixed-reads', 'A run’s files hold reads that do not belong together.'],
  ['partly-sent', 'Some of a run’s reads were sent before.'],
  ['stalled', 'A run has stalled or is damaged.'],
  ['gone', 'A run’s folder is gone.'],
  ...alike(['marker', 'run'], 'A run is not ready to go.'),
  ...alike(['new', 'quiet', 'batch'], 'A run’s files are still changing.'),
  ...alike(['promised-files', 'expected-files'], 'Some of a run’s files have not arrived.'),
  ['not-whole', 'Some of a run’s files are not whole.'],
  ...alike(['unreadable', 'files'], 'Some files cannot be read.'),
  ...alike(['turn', 'same-name'], 'It is waiting behind other work.'),
  ...alike(['checks', 'preparing'], 'Its reads are still being checked or prepared.'),
  ['rules', 'Its watched folder has stopped it.'],
  ...alike(['too-old', 'update'], 'Readlift must be updated before it sends anything.'),
  ['confirmation', 'Readlift is checking whether the service received it.'],
  ['lab-folder', 'The lab folder cannot be reached.'],
  ['with-other', 'It is with another workstation.'],
  ['taken-over', 'It is being taken over from a silent workstation.'],
  ['cannot-follow', 'A run was taken over from a silent workstation, whose plan cannot be followed.'],
  ['claim-unreadable', 'A run’s claim in the lab folder cannot be read.'],
  ['differs-from-other', 'A run’s reads differ from those that another workstation had.'],
  ['other-workstation', 'Another workstation is sending the same reads.'],
  ['sent-twice', 'The same reads were also sent from elsewhere.'],
  ['signed-out', 'Someone must sign in.'],
  ['folder-lost', 'Its folder cannot be read.'],
  ['service', 'The service is not answering.'],
  ['network', 'The service cannot be reached.'],
  ['paused', 'It is paused.'],
  ['held', 'It is held.'],
  ['uploading', 'It is still uploading.'],
  ['analysis-slow', 'An analysis has not ended after a day.'],
  ['nearly-full', 'It is nearly full.'],
  ['full', 'It is full.'],
  ['unwritable', 'Readlift cannot write to it.'],
]);

const ROUTINE: readonly Type[] = ['submitted', 'finished'];
const GOOD_NEWS: readonly Type[] = [...ROUTINE, 'folder-back', 'test'];

/** Connectors, and the two kinds of address that Workflows gives out. */
const TEAMS_HOST =
  /(^|\.)((webhook|outlook)\.office(365)?\.(com|us)|logic\.azure\.(com|us)|api\.powerplatform\.com)$/;

/** The end of a problem is not routine: whoever heard of it should hear that too. */
export function isRoutine({ type }: Signal): boolean {
  return ROUTINE.includes(type);
}

export function bodyFor(url: string, { type, code, time, counts }: Signal): object {
  const cause = CAUSES.get(code ?? '');
  const problem = !GOOD_NEWS.includes(type);
  // A chat would read other characters as markup.
  const workstation = hostname().replace(/[^\p{L}\p{N}.-]/gu, '-');
  const headline = HEADLINES[type] ?? 'Something needs a look.';
  const unsent = counts?.notSent ? `; ${String(counts.notSent)} more of its run did not go` : '';
  const size = counts?.samples ? `It has ${plural(counts.samples, 'sample')}${unsent}.` : null;
  const text = [`Readlift on ${workstation}:`, headline, cause, size].filter(Boolean).join(' ');
  const fields = {
    text,
    type,
    time,
    event: type,
    code: cause ? code : null,
    problem,
    workstation,
    ...counts,
  };
  // An alert that had to wait arrives late, so it says when it was raised.
  const raised = `Raised ${minuteInUtc(time)}.`;
  const note = problem ? `${raised} Open Readlift on that computer for the details.` : raised;

  if (!TEAMS_HOST.test(new URL(url).hostname)) {
    // Mattermost refuses a `type` that is not its own, unless there is an attachment.
    return {
      ...fields,
      attachments: [{ fallback: text, text: note, color: problem ? '#c62828' : '#2e7d32' }],
    };
  }
  const content = {
    $schema: 'http://adaptivecards.io/schemas/adaptive-card.json',
    type: 'AdaptiveCard',
    version: '1.2',
    body: [
      { type: 'TextBlock', text, wrap: true },
      { type: 'TextBlock', text: note, wrap: true, isSubtle: true },
    ],
  };
  const card = { contentType: 'application/vnd.microsoft.card.adaptive', contentUrl: null, content };
  return { ...fields, type: 'message', attachments: [card] };
}
