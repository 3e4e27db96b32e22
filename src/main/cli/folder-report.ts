/** How watched folders and their runs are shown to scripts and to people. */
import { RUN_STAGE_LABELS } from '../../shared/overview';
import { formatCount } from '../../shared/format';
import { submissionJson } from '../../shared/notice';
import {
  isHeld,
  type FolderHealth,
  type FolderView,
  type RunAction,
  type RunState,
  type RunView,
} from '../../shared/watch';
import type { Output } from './terminal/output';
import { table } from './terminal/table';

const HEALTH_LABELS: Record<FolderHealth, string> = {
  watching: 'Watching',
  scanning: 'Scanning on a timer',
  lost: 'Cannot be read',
  'signed-out': 'Signed out',
  unwatched: 'Not being watched',
};
const STATE_LABELS: Record<RunState, string> = {
  attention: 'Needs attention',
  waiting: 'Waiting',
  queued: 'In the queue',
  skipped: 'Skipped',
  old: 'Old',
};
/** Reviewing needs the window. */
const ARGUMENTS: Record<RunAction, string | null> = {
  approve: '',
  'submit-now': '',
  dismiss: '',
  'attach-sheet': ' FILE',
  'analyse-now': ' SAMPLE...',
  review: null,
};

export function printFolders(output: Output, folders: FolderView[]): void {
  const rows = table<FolderView>(
    [
      { title: 'ID', cell: ({ id }) => id },
      { title: 'Folder', cell: ({ path }) => path },
      { title: 'Owner', cell: ({ ownerEmail }) => ownerEmail ?? '' },
      { title: 'Mode', cell: ({ config }) => config.mode },
      { title: 'Preset', cell: ({ config }) => config.preset ?? '' },
      { title: 'Policy', cell: ({ policy }) => policy ?? '' },
      { title: 'Health', cell: ({ health }) => HEALTH_LABELS[health] },
      { title: 'Waiting', cell: ({ counts }) => formatCount(counts.waiting), align: 'right' },
      { title: 'Need you', cell: ({ counts }) => formatCount(counts.attention), align: 'right' },
    ],
    folders,
  );
  const details = folders.flatMap(({ id, healthDetail }) =>
    healthDetail ? ['', `${id}: ${healthDetail}`] : [],
  );
  output.result(
    folders,
    folders.length > 0
      ? [...rows, ...details]
      : ['No folder is saved. To add one, run: readlift folders add DIR'],
  );
}

export function printRuns(output: Output, runs: RunView[]): void {
  const rows = table<RunView>(
    [
      { title: 'Run', cell: ({ id }) => String(id), align: 'right' },
      { title: 'Name', cell: ({ name }) => name },
      { title: 'State', cell: stateOf },
      { title: 'Samples', cell: ({ samples }) => formatCount(samples.length), align: 'right' },
      { title: 'Submissions', cell: ({ submissions }) => submissions.map(({ id }) => id).join(' ') },
      { title: 'Folder', cell: ({ path }) => path },
    ],
    runs,
  );
  output.result(
    runs.map(runJson),
    runs.length > 0 ? [...rows, ...runs.flatMap(adviceOn)] : ['There are no runs.'],
  );
}

function stateOf(run: RunView): string {
  if (run.code === 'with-other') return RUN_STAGE_LABELS.elsewhere;
  if (run.code === 'sent-by-other') return RUN_STAGE_LABELS['sent-elsewhere'];
  if (run.code === 'already-sent' && !isHeld(run)) return 'Already sent';
  return STATE_LABELS[isHeld(run) ? 'attention' : run.state];
}

export function runJson({
  id,
  folderId,
  path,
  name,
  state,
  code,
  detail,
  actions,
  samples,
  submissions,
}: RunView) {
  return {
    id,
    folderId,
    path,
    name,
    state,
    code,
    detail,
    actions,
    samples,
    submissions: submissions.map(submissionJson),
  };
}

function adviceOn({ id, name, state, detail, actions, submissions }: RunView): string[] {
  const holds = submissions.flatMap((own) => {
    if (own.state === 'held')
      return ['', ...`${own.name}: ${own.reason ?? ''}`.split('\n'), `  readlift queue retry ${own.id}`];
    if (!own.actions.includes('approve')) return [];
    return ['', `${own.name}: Waiting for approval.`, `  readlift queue approve ${own.id}`];
  });
  if (state !== 'attention' && state !== 'waiting') return holds;
  const calls = actions.flatMap((action) => {
    const rest = ARGUMENTS[action];
    return rest === null ? [] : `  readlift folders ${action} ${String(id)}${rest}`;
  });
  const review = actions.includes('review')
    ? ['  To review it, use the app. To send files of it: readlift submit FILE...']
    : [];
  return ['', ...`${name}: ${detail}`.split('\n'), ...calls, ...review, ...holds];
}
