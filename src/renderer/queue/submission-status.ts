import Ban from '@lucide/svelte/icons/ban';
import CircleCheck from '@lucide/svelte/icons/circle-check';
import Clock from '@lucide/svelte/icons/clock';
import CloudUpload from '@lucide/svelte/icons/cloud-upload';
import Pause from '@lucide/svelte/icons/pause';
import Send from '@lucide/svelte/icons/send';
import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
import type { SubmissionState, SubmissionView } from '../../shared/submission';
import { SUPERSEDED } from '../analyses/job-status';
import type { Status } from '../components/appearance';

const STATUSES: Record<SubmissionState, Status> = {
  collecting: { tone: 'info', icon: Clock, label: 'Collecting' },
  uploading: { tone: 'info', icon: CloudUpload, label: 'Uploading' },
  submitting: { tone: 'info', icon: Send, label: 'Submitting' },
  submitted: { tone: 'success', icon: CircleCheck, label: 'Submitted' },
  paused: { tone: 'neutral', icon: Pause, label: 'Paused' },
  held: { tone: 'error', icon: TriangleAlert, label: 'Needs attention' },
  cancelled: { tone: 'neutral', icon: Ban, label: 'Cancelled' },
};

export function submissionStatus({ state, waitingFor, replacedBy, supersededBy }: SubmissionView): Status {
  if (supersededBy) return SUPERSEDED;
  if (replacedBy) return { ...STATUSES.cancelled, label: 'Replaced' };
  const stalled = state === 'uploading' && waitingFor !== null && waitingFor !== 'checks';
  return stalled ? { tone: 'warning', icon: Clock, label: 'Waiting' } : STATUSES[state];
}
