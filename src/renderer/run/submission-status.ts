import Ban from '@lucide/svelte/icons/ban';
import CircleCheck from '@lucide/svelte/icons/circle-check';
import Clock from '@lucide/svelte/icons/clock';
import CloudUpload from '@lucide/svelte/icons/cloud-upload';
import Pause from '@lucide/svelte/icons/pause';
import Send from '@lucide/svelte/icons/send';
import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
import { isHeldUpByRun, type SubmissionState, type SubmissionView } from '../../shared/submission';
import { greenIfAllSent, jobStatus, SUPERSEDED } from '../analyses/job-status';
import type { Status } from '../components/appearance';
import { analysisStatuses, LEFT_TO_OTHER } from '../records/outcome-status';

const STATUSES: Record<SubmissionState, Status> = {
  collecting: { tone: 'info', icon: Clock, label: 'Collecting' },
  uploading: { tone: 'info', icon: CloudUpload, label: 'Uploading' },
  submitting: { tone: 'info', icon: Send, label: 'Submitting' },
  submitted: { tone: 'success', icon: CircleCheck, label: 'Submitted' },
  paused: { tone: 'neutral', icon: Pause, label: 'Paused' },
  held: { tone: 'error', icon: TriangleAlert, label: 'Needs attention' },
  cancelled: { tone: 'neutral', icon: Ban, label: 'Cancelled' },
};

/** What has come of its job and of its run's other samples. */
export function resultStatuses({ jobStatus: job, supersededBy, notSent }: SubmissionView): Status[] {
  return supersededBy ? [] : analysisStatuses(job === null ? null : jobStatus(job), notSent);
}

export function submissionStatus(view: SubmissionView): Status {
  const { state, waitingFor, replacedBy, supersededBy, notSent } = view;
  if (supersededBy) return SUPERSEDED;
  if (view.sentBy) return LEFT_TO_OTHER;
  if (replacedBy) return { ...STATUSES.cancelled, label: 'Replaced' };
  if (state === 'uploading' && waitingFor === 'preparing')
    return { tone: 'info', icon: Clock, label: 'Preparing' };
  const stalled = state === 'uploading' && waitingFor !== null && waitingFor !== 'checks';
  return stalled || isHeldUpByRun(view)
    ? { tone: 'warning', icon: Clock, label: 'Waiting' }
    : greenIfAllSent(STATUSES[state], notSent);
}
