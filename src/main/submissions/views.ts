import { secondsLeftOf } from '../../shared/format';
import type { Page, PageRequest } from '../../shared/page';
import type { QueueSummary, SubmissionView, UploadView, Wait } from '../../shared/submission';
import { runWaitInWords, runWaitOf } from '../samples/run-wait';
import { sumOf } from '../support/collections';
import { isEmptied } from '../transfer/upload-store';
import type { Activity } from './send/activity';
import type { Tools } from './ports';
import { allowedActions, canReopen, isActive } from './status';
import type { Submission } from './store';

/** Figures older than this were left by an engine that has died. */
const FRESH_MS = 5000;

function movementOf({ transfer }: Tools, { activity, status }: Submission): Activity['moving'] {
  const moving = isActive(status.state) ? (activity?.moving ?? null) : null;
  return moving && Math.abs(transfer.clock.now() - moving.at) < FRESH_MS ? moving : null;
}

function waitOf({ status, activity }: Submission): Wait | null {
  if (!isActive(status.state)) return null;
  // The working engine may show a wait for a moment after it has ended.
  if (activity?.waitingFor === 'approval' && status.approved) return null;
  if (activity?.waitingFor === 'run' && status.sealed) return null;
  if (activity) return activity.waitingFor;
  return status.state === 'collecting' ? 'run' : null;
}

export function viewOf(tools: Tools, submission: Submission): SubmissionView {
  const { id, name, status, owner, activity } = submission;
  const totals = tools.transfer.store.totals(id);
  const emptied = submission.recipe?.host ? tools.transfer.store.countEmptied(id) : 0;
  const moving = movementOf(tools, submission);
  const inFlight = sumOf(Object.values(moving?.inFlight ?? {}), (bytes) => bytes);
  const bytesSent = Math.min(totals.bytes, totals.bytesStored + inFlight);
  const bytesPerSecond = moving?.bytesPerSecond ?? 0;
  const waitingFor = waitOf(submission);
  const runWait = waitingFor === 'run' ? runWaitInWords(runWaitOf(tools.ledger, id)) : null;
  return {
    id,
    name,
    codedName: submission.recipe?.keyId ? tools.store.remoteName(id) : null,
    state: status.state,
    waitingFor,
    reasonCode: status.hold?.code ?? null,
    reason: status.hold?.message ?? (isActive(status.state) ? (activity?.detail ?? runWait) : null),
    jobId: status.jobId,
    jobStatus: status.jobId === null ? null : tools.jobs.statusOf(owner.service, status.jobId),
    supersededBy: status.jobId === null ? null : tools.store.lines.superseder(id),
    candidateJobIds: status.hold?.candidateJobIds ?? [],
    actions: allowedActions(status),
    replacedBy: status.replacedBy ?? null,
    sentBy: status.sentBy ?? null,
    canReopen: canReopen(status),
    requested: status.requested,
    createdAt: submission.createdAt,
    ownerEmail: owner.email,
    labName: submission.labName,
    sampleCount: submission.sampleCount,
    notSent: status.jobId === null ? 0 : tools.samples.countNotSent(id),
    fileCount: totals.files - emptied,
    filesStored: totals.filesStored - emptied,
    preparing: isActive(status.state) ? (activity?.preparing ?? null) : null,
    bytes: totals.bytes,
    bytesSent,
    bytesPerSecond,
    secondsLeft: secondsLeftOf(totals.bytes - bytesSent, bytesPerSecond),
  };
}

export function uploadsOf(tools: Tools, submission: Submission, page: PageRequest): Page<UploadView> {
  const { store } = tools.transfer;
  const inFlight = movementOf(tools, submission)?.inFlight ?? {};
  const items = store
    .of(submission.id, page)
    .map(({ id, remoteName, sample, size, storedBytes, fileId, sha256, verified }): UploadView => {
      const sending = inFlight[id] ?? 0;
      const done = isEmptied({ sha256, fileId }) ? 'emptied' : 'stored';
      const state = sha256 !== null ? done : sending > 0 ? 'sending' : 'waiting';
      const paths = store.sources.ofUpload(id).map(({ path }) => path);
      return {
        id,
        remoteName,
        sample,
        paths,
        bytes: size,
        bytesSent: Math.min(size, storedBytes + sending),
        state,
        sha256,
        verified,
      };
    });
  return { items, total: store.totals(submission.id).files };
}

export function summarise(open: readonly SubmissionView[]): QueueSummary {
  const active = open.filter(({ state }) => isActive(state));
  const total = (key: 'bytes' | 'bytesSent' | 'bytesPerSecond'): number => sumOf(active, (view) => view[key]);
  const [bytes, bytesSent, bytesPerSecond] = [total('bytes'), total('bytesSent'), total('bytesPerSecond')];
  return {
    active: active.length,
    paused: open.filter(({ state }) => state === 'paused').length,
    bytes,
    bytesSent,
    bytesPerSecond,
    secondsLeft: secondsLeftOf(bytes - bytesSent, bytesPerSecond),
    offline: active.some(({ waitingFor }) => waitingFor === 'network'),
  };
}

export function needsPerson({ state, waitingFor }: SubmissionView): boolean {
  return state === 'held' || waitingFor === 'sign-in' || waitingFor === 'approval' || waitingFor === 'files';
}
