import Activity from '@lucide/svelte/icons/activity';
import Ban from '@lucide/svelte/icons/ban';
import CircleCheck from '@lucide/svelte/icons/circle-check';
import CircleX from '@lucide/svelte/icons/circle-x';
import CloudUpload from '@lucide/svelte/icons/cloud-upload';
import Dna from '@lucide/svelte/icons/dna';
import Download from '@lucide/svelte/icons/download';
import ListChecks from '@lucide/svelte/icons/list-checks';
import Monitor from '@lucide/svelte/icons/monitor';
import MonitorCheck from '@lucide/svelte/icons/monitor-check';
import Pause from '@lucide/svelte/icons/pause';
import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
import { RUN_STAGE_LABELS, type RunStage, type RunStep } from '../../shared/overview';
import type { Status } from '../components/appearance';

export const STEP_LABELS: Record<RunStep, string> = {
  sequenced: 'Sequenced',
  checked: 'Checked',
  uploaded: 'Uploaded',
  analysed: 'Analysed',
  saved: 'Saved',
};

const STATUSES: Record<RunStage, Omit<Status, 'label'>> = {
  sequencing: { tone: 'info', icon: Dna },
  checking: { tone: 'info', icon: ListChecks },
  uploading: { tone: 'info', icon: CloudUpload },
  analysing: { tone: 'info', icon: Activity },
  saving: { tone: 'info', icon: Download },
  done: { tone: 'success', icon: CircleCheck },
  failed: { tone: 'error', icon: CircleX },
  'needs-you': { tone: 'error', icon: TriangleAlert },
  paused: { tone: 'neutral', icon: Pause },
  elsewhere: { tone: 'info', icon: Monitor },
  'sent-elsewhere': { tone: 'neutral', icon: MonitorCheck },
  'not-sent': { tone: 'neutral', icon: Ban },
};

export const runStatus = (stage: RunStage): Status => ({
  ...STATUSES[stage],
  label: RUN_STAGE_LABELS[stage],
});
