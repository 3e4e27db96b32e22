/** Each entry of the audit log in plain words. One that is unknown or damaged is still shown. */
import { z } from 'zod';
import { capitalised, plural } from '../../shared/format';
import { JOB_STATUS_LABELS, labelOf, type Labels } from '../../shared/labels';
import { FAILED_QC } from '../../shared/limits';
import { describeChoices, preset } from '../../shared/presets';
import { CONNECTION_LABELS } from '../../shared/settings';
import { REMOTE_LABELS } from '../../shared/remote-alerts';
import { isEventType, parseEvent, type EventData, type EventType } from '../ledger/events';
import { EMPTIED } from '../samples/outcomes';

/** `subject` is the name of the entry's submission, run or preset, in quotes. */
type Sentence<T extends EventType> = (subject: string, data: EventData<T>) => string | undefined;

/** A type that has no sentence here is told by its name and its own message. */
const SENTENCES: { [T in EventType]?: Sentence<T> } = {
  'signed-in': (_, { email }) => `${email} signed in.`,
  'signed-out': (_, { email }) => `${email} signed out.`,
  accepted: (subject, { again }) =>
    again
      ? `Override: ${subject} was accepted, even if its reads were sent before.`
      : `${subject} was accepted for sending.`,
  sealed: (subject) => `The last file of ${subject} is known.`,
  unsealed: (subject) => `The plan of ${subject} is being made again, as its run or the rules changed.`,
  post: (subject) => `The service was asked to start ${subject}.`,
  submitted: (subject, { jobId }) => `${subject} was submitted as analysis ${shown(jobId)}.`,
  'post-refused': (subject) => `The request to start ${subject} made no analysis.`,
  'settled-without-job': (subject) => `No analysis was found for ${subject} after an unclear reply.`,
  hold: (subject, { hold }) => `${subject} was held. ${hold?.message ?? inWords(hold?.code ?? '')}`,
  pause: (subject, { to }) =>
    to === 'submitting' ? `A pause of ${subject} ${DURING_POST}` : `${subject} was paused.`,
  cancel: (subject, { to }) =>
    to === 'submitting' ? `Cancelling ${subject} ${DURING_POST}` : `${subject} was cancelled.`,
  resume: (subject) => `${subject} was resumed.`,
  retry: (subject) => `${subject} was retried.`,
  again: (subject) => `Override: ${subject} is to be sent again.`,
  'send-anyway': (subject) => `Override: ${subject} is to be sent although it may be a duplicate.`,
  link: (subject, { jobId }) => `Override: ${subject} was linked to the existing analysis ${shown(jobId)}.`,
  approve: (subject) => `${subject} was approved.`,
  'put-back': (subject, { paths: [first = '', ...others] }) =>
    `Override: put back into ${subject}: ${first}${others.length > 0 ? ` and ${plural(others.length, 'other')}` : ''}`,
  reaccepted: (subject) => `The files of ${subject} were taken as they are now.`,
  'source-replaced': (subject, { path }) => `${path} had changed, and is sent as it is now in ${subject}.`,
  'sources-moved': (subject) => `The files of ${subject} were found in a new place.`,
  'prepared-afresh': (subject) => `Reads of ${subject} are prepared and uploaded afresh.`,
  'recipe-changed': (subject, { left }) =>
    `The privacy options or host index of ${subject} changed. Already sent under the old ones: ${left.map(({ remoteName }) => remoteName).join(', ') || 'nothing'}.`,
  'sources-restored': (subject) => `The files of ${subject} are back.`,
  'needs-met': (subject) =>
    `There is now the room, memory and host index to prepare ${subject}, so it goes on.`,
  'right-settled': (subject) =>
    `The lab folder no longer leaves ${subject} in doubt, so it is looked at again.`,
  'sent-elsewhere': (subject, { sentBy }) =>
    `${subject} was not posted: ${shown(sentBy?.email)} had sent its reads from ${shown(sentBy?.workstation)}, as analysis ${shown(sentBy?.jobId)}.`,
  'sent-twice': (subject, { otherJobIds }) =>
    `The reads of ${subject} were also sent from elsewhere, as analysis ${otherJobIds.join(', ')}.`,
  'reuse-refused': (subject) =>
    `The service refused the stored files of ${subject}, so they are uploaded afresh.`,
  'samples-not-sent': (subject, { samples }) =>
    `${samples.some(({ outcome, reason }) => outcome === FAILED_QC || reason === EMPTIED.reason) ? 'Not' : 'Listed in a sheet, but not'} sent with ${subject}: ${samples.map(({ sample }) => sample).join(', ')}.`,
  'qc-overridden': (subject, { reason, samples }) =>
    `Override: ${subject} is sent in spite of the limits${samples.length > 0 ? ` (${samples.join(', ')})` : ''}. Reason: ${reason}`,
  'job-status': (_, { jobId, status }) => `Analysis ${jobId}: ${labelOf(JOB_STATUS_LABELS, status)}.`,
  'output-saved': (_, { jobId, path }) => `An output of analysis ${jobId} was saved as ${path}`,
  'results-saved': (subject, { dir }) => `The results of ${subject} were saved in ${dir}`,
  'folder-added': (_, { path, config }) => `The watched folder ${path} was added. ${configInWords(config)}`,
  'folder-changed': (_, { path, config }) =>
    `The watched folder ${path} was changed. ${configInWords(config)}`,
  'folder-taken-over': (_, { path }) => `The watched folder ${path} was taken over.`,
  'folder-watching': (_, { path }) => `Watching ${path} began.`,
  'folder-removed': (_, { path }) => `The watched folder ${path} was removed.`,
  'run-dismissed': (subject) => `The run ${subject} was dismissed.`,
  'run-asked': (subject, { action, sheet }) =>
    ({
      approve: `The run ${subject} was approved.`,
      'submit-now': `Override: what is there of the run ${subject} is to be submitted.`,
      'attach-sheet': `The sheet ${shown(sheet)} was attached to the run ${subject}.`,
      'analyse-now': `An interim analysis of the run ${subject} was asked for.`,
    })[action],
  'setting-changed': (_, { key, from, to }) =>
    `${SETTINGS[key] ?? inWords(key)} was changed from ${shown(from)} to ${shown(to)}.`,
  'preset-added': (subject, data) =>
    `The preset ${subject} was saved. ${describeChoices(choices.parse(data))}`,
  'preset-changed': (subject, data) =>
    `The preset ${subject} was changed. ${describeChoices(choices.parse(data))}`,
  'update-agreed': (_, { from, to }) => `The update of Readlift from ${from} to ${to} was agreed to.`,
  'host-index-added': (subject, { sha256 }) => `The host index ${subject} was added, with SHA-256 ${sha256}.`,
  'host-index-removed': (subject) => `The host index ${subject} was removed.`,
  'preset-removed': (subject) => `The preset ${subject} was deleted.`,
};

/** Such a request may come too late to stop the analysis. */
const DURING_POST = 'was asked for while the service was being asked to start it.';

const SETTINGS: Labels = {
  ...CONNECTION_LABELS,
  ...REMOTE_LABELS,
  proxyUrl: 'Proxy address',
  caFile: 'CA certificate',
  limitRate: 'Speed limit (bytes a second)',
  limitTimetable: 'Speed timetable',
  practice: 'Practice mode',
};

const presetChoices = preset.omit({ name: true }).partial({ join: true });
const choices = presetChoices.catch({ options: {} });
const folderChoices = presetChoices.extend({ preset: z.string().nullable() });
const optionalText = z.string().optional().catch(undefined);
const anyEvent = z.object({ name: optionalText, message: optionalText });

export function entryInWords(type: string, json: string, submissionName: string | null): string {
  const { name, message = '' } = commonFields(json);
  const about = submissionName ?? name;
  const subject = `“${shown(about)}”`;
  const sentence = isEventType(type) ? sentenceOf(type, json, subject) : undefined;
  return (sentence ?? `${inWords(type)}${about === undefined ? '' : `: ${subject}`}. ${message}`).trim();
}

// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- it ties the sentence to the data
function sentenceOf<T extends EventType>(type: T, json: string, subject: string): string | undefined {
  const event = parseEvent(type, json);
  return event ? SENTENCES[type]?.(subject, event.data) : undefined;
}

function commonFields(json: string): Partial<z.infer<typeof anyEvent>> {
  try {
    return anyEvent.parse(JSON.parse(json));
  } catch {
    return {};
  }
}

function configInWords(stored: unknown): string {
  const config = folderChoices.safeParse(stored).data;
  if (!config) return '';
  const chosen = describeChoices(config);
  return config.preset ? `Preset: ${config.preset} · ${chosen}`.replace(/ · No options$/, '') : chosen;
}

function shown(value: unknown): string {
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  if (value === null || value === undefined) return 'none';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** "stallSeconds" and "run-attention" become "Stall seconds" and "Run attention". */
function inWords(name: string): string {
  const words = name.replace(/-|(?=[A-Z])/g, ' ').toLowerCase();
  return capitalised(words);
}
