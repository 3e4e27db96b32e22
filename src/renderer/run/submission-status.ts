import Ban from '@lucide/svelte/icons/ban';
import CircleCheck from '@lucide/svelte/icons/circle-check';
import Clock from '@lucide/svelte/icons/clock';
import CloudUpload from '@lucide/svelte/icons/cloud-upload';
import Pause from '@lucide/svelte/icons/pause';
import Send from '@lucide/svelte/icons/send';
import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
import {
  isHeldUpByRun,
  SUBMISSION_STATE_LABELS,
  type SubmissionState,
  type SubmissionView,
} from '../../shared/submission';
import { greenIfAllSent, jobStatus, SUPERSEDED } from '../analyses/job-status';
import type { Status } from '../components/appearance';
import { analysisStatuses, LEFT_TO_OTHER } from '../records/outcome-status';

const LOOKS: Record<SubmissionState, Omit<Status, 'label'>> = {
  collecting: { tone: 'info', icon: Clock },
  uploading: { tone: 'info', icon: CloudUpload },
  submitting: { tone: 'info', icon: Send },
  submitted: { tone: 'success', icon: CircleCheck },
  paused: { tone: 'neutral', icon: Pause },
  held: { tone: 'error', icon: TriangleAlert },
  cancelled: { tone: 'neutral', icon: Ban },
};

/** What has come of its job and of its run's other samples. */
export function resultStatuses({ jobStatus: job, supersededBy, notSent }: SubmissionView): Status[] {
  return supersededBy ? [] : analysisStatuses(job === null ? null : jobStatus(job), notSent);
}

export function submissionStatus(view: SubmissionView): Status {
  const { state, waitingFor, replacedBy, supersededBy, notSent } = view;
  if (supersededBy) return SUPERSEDED;
  if (view.sentBy) return LEFT_TO_OTHER;
  if (replacedBy) return { ...LOOKS.cancelled, label: 'Replaced' };
  if (state === 'uploading' && waitingFor === 'preparing')
    return { tone: 'info', icon: Clock, label: 'Preparing' };
  const stalled = state === 'uploading' && waitingFor !== null && waitingFor !== 'checks';
  return stalled || isHeldUpByRun(view)
    ? { tone: 'warning', icon: Clock, label: 'Waiting' }
    : greenIfAllSent({ ...LOOKS[state], label: SUBMISSION_STATE_LABELS[state] }, notSent);
}
