import Activity from '@lucide/svelte/icons/activity';
import Ban from '@lucide/svelte/icons/ban';
import CircleCheck from '@lucide/svelte/icons/circle-check';
import CloudUpload from '@lucide/svelte/icons/cloud-upload';
import Dna from '@lucide/svelte/icons/dna';
import Download from '@lucide/svelte/icons/download';
import ListChecks from '@lucide/svelte/icons/list-checks';
import Pause from '@lucide/svelte/icons/pause';
import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
import type { RunStage, RunStep } from '../../shared/overview';
import type { Status } from '../components/appearance';

export const STEP_LABELS: Record<RunStep, string> = {
  sequenced: 'Sequenced',
  checked: 'Checked',
  uploaded: 'Uploaded',
  analysed: 'Analysed',
  saved: 'Saved',
};

const STATUSES: Record<RunStage, Status> = {
  sequencing: { tone: 'info', icon: Dna, label: 'Sequencing' },
  checking: { tone: 'info', icon: ListChecks, label: 'Checking' },
  uploading: { tone: 'info', icon: CloudUpload, label: 'Uploading' },
  analysing: { tone: 'info', icon: Activity, label: 'Analysing' },
  saving: { tone: 'info', icon: Download, label: 'Saving' },
  done: { tone: 'success', icon: CircleCheck, label: 'Done' },
  'needs-you': { tone: 'error', icon: TriangleAlert, label: 'Needs you' },
  paused: { tone: 'neutral', icon: Pause, label: 'Paused' },
  'not-sent': { tone: 'neutral', icon: Ban, label: 'Not sent' },
};

export const runStatus = (stage: RunStage): Status => STATUSES[stage];
