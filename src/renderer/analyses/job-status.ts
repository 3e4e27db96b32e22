import Activity from '@lucide/svelte/icons/activity';
import CircleCheck from '@lucide/svelte/icons/circle-check';
import CircleDashed from '@lucide/svelte/icons/circle-dashed';
import CircleX from '@lucide/svelte/icons/circle-x';
import Clock from '@lucide/svelte/icons/clock';
import Replace from '@lucide/svelte/icons/replace';
import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
import { JOB_STATUS_LABELS, labelOf } from '../../shared/labels';
import { isOneOf, JOB_STATUSES, type JobStatus } from '../../shared/service/enums';
import type { Status } from '../components/appearance';

type Look = Omit<Status, 'label'>;

const UNKNOWN: Look = { tone: 'neutral', icon: CircleDashed };
const LOOKS: Record<JobStatus, Look> = {
  created: { tone: 'neutral', icon: Clock },
  pending: { tone: 'neutral', icon: Clock },
  running: { tone: 'info', icon: Activity },
  success: { tone: 'success', icon: CircleCheck },
  failure: { tone: 'error', icon: CircleX },
  marked_in_error: { tone: 'error', icon: TriangleAlert },
};

export const SUPERSEDED: Status = { tone: 'warning', icon: Replace, label: 'Superseded' };

/** Green means that nothing is left to do. */
export function greenIfAllSent(status: Status, notSent: number): Status {
  return notSent > 0 && status.tone === 'success' ? { ...status, tone: 'neutral' } : status;
}

export function jobStatus(status: string): Status {
  return {
    ...(isOneOf(JOB_STATUSES, status) ? LOOKS[status] : UNKNOWN),
    label: labelOf(JOB_STATUS_LABELS, status),
  };
}
