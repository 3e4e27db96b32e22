import Activity from '@lucide/svelte/icons/activity';
import Archive from '@lucide/svelte/icons/archive';
import Ban from '@lucide/svelte/icons/ban';
import CircleCheck from '@lucide/svelte/icons/circle-check';
import Clock from '@lucide/svelte/icons/clock';
import Eye from '@lucide/svelte/icons/eye';
import EyeOff from '@lucide/svelte/icons/eye-off';
import FolderX from '@lucide/svelte/icons/folder-x';
import LogIn from '@lucide/svelte/icons/log-in';
import Radar from '@lucide/svelte/icons/radar';
import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
import { formatCount, plural } from '../../shared/format';
import { isHeld, type FolderHealth, type FolderView, type RunState, type RunView } from '../../shared/watch';
import type { Status } from '../components/appearance';
import { runStatus as runStage } from '../today/run-status';
import { joinFacts } from '../wording';

export const HEALTH_STATUSES: Record<FolderHealth, Status> = {
  watching: { tone: 'success', icon: Eye, label: 'Watching' },
  scanning: { tone: 'success', icon: Radar, label: 'Watching by scans' },
  lost: { tone: 'error', icon: FolderX, label: 'Cannot be read' },
  'signed-out': { tone: 'warning', icon: LogIn, label: 'Owner signed out' },
  unwatched: { tone: 'warning', icon: EyeOff, label: 'Not being watched' },
};

const RUN_STATUSES: Record<RunState, Status> = {
  attention: { tone: 'warning', icon: TriangleAlert, label: 'Needs you' },
  waiting: { tone: 'info', icon: Clock, label: 'Waiting' },
  queued: { tone: 'success', icon: CircleCheck, label: 'Ready or sent' },
  skipped: { tone: 'neutral', icon: Ban, label: 'Not sent' },
  old: { tone: 'neutral', icon: Archive, label: 'Earlier run' },
};

export function runStatus(run: RunView): Status {
  if (isHeld(run)) return RUN_STATUSES.attention;
  if (run.state === 'queued' && run.submissions.some(({ notSent }) => notSent > 0))
    return { ...RUN_STATUSES.queued, tone: 'neutral' };
  if (run.code === 'with-other') return runStage('elsewhere');
  if (run.code === 'sent-by-other') return runStage('sent-elsewhere');
  if (run.code === 'already-sent') return { ...RUN_STATUSES.queued, label: 'Already sent' };
  return run.code === 'marker'
    ? { tone: 'info', icon: Activity, label: 'In progress' }
    : RUN_STATUSES[run.state];
}

export function describeCounts({ attention, waiting, queued, skipped, old }: FolderView['counts']): string {
  return joinFacts(
    plural(attention + waiting + queued + skipped + old, 'run'),
    attention > 0 && `${formatCount(attention)} ${attention === 1 ? 'needs' : 'need'} you`,
    waiting > 0 && `${formatCount(waiting)} in progress`,
    queued > 0 && `${formatCount(queued)} finished`,
    skipped > 0 && `${formatCount(skipped)} not sent`,
    old > 0 && `${formatCount(old)} earlier`,
  );
}
