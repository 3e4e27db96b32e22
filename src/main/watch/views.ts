import type { FolderView, RunAction, RunView } from '../../shared/watch';
import { signInWanted } from './folders/owner';
import { barOn } from './folders/policy';
import { isWatched, type Folder } from './folders/store';
import type { WatchTools } from './ports';
import { finalsAt } from './runs/decision';
import { stagesOf } from './runs/reading';
import { isLive, shownSubmissionsOf, type WatchedRun } from './runs/run';
import { awaitsApproval, codeOf, isOutOfHand, isQueued, stateOf } from './runs/status';
import { describe, UPLOADED_AND_WAITING } from './runs/wording';

export async function folderView(
  { runs, auth, presets, settings, submissions }: WatchTools,
  folder: Folder,
): Promise<FolderView> {
  const { id, path, owner, config, scan } = folder;
  const bar = barOn(settings, folder);
  const isActive = !bar && scan !== null && isWatched(folder);
  const isSignedOut = isActive && scan.health !== 'lost' && !(owner && (await auth.isSignedIn(owner)));
  return {
    id,
    path,
    config,
    preset: config.preset === null ? null : presets.find(config.preset),
    ownerEmail: owner?.email ?? null,
    addedAt: new Date(folder.addedAt).toISOString(),
    health: !isActive ? 'unwatched' : isSignedOut ? 'signed-out' : scan.health,
    healthDetail: isSignedOut ? signInWanted(folder) : isActive ? scan.detail : bar,
    policy: folder.policy === 'declined' ? null : folder.policy,
    lastScanAt: scan && new Date(scan.at).toISOString(),
    counts: runs.counts(id, submissions.collector.needingPerson()),
  };
}

export function runView(tools: WatchTools, run: WatchedRun): RunView {
  const { id, folderId, path, record } = run;
  const { name, facts, status, samples } = record;
  const folder = tools.rules.shown(folderId);
  // The queue knows at once of an approval, even while nothing is watching.
  const isUnapproved =
    isQueued(status) && finalsAt(run, stagesOf(tools, folder, run), 'unapproved').length > 0;
  const submissions = shownSubmissionsOf(run).map((submissionId) => tools.submissions.get(submissionId));
  // What is in the queue stays with its owner when the folder is taken over.
  const queued = isQueued(status) ? submissions.at(-1) : undefined;
  return {
    id,
    folderId,
    path,
    name,
    ownerEmail: queued?.ownerEmail ?? folder.owner?.email ?? null,
    facts,
    ...(isUnapproved
      ? { state: 'attention', code: 'needs-approval', detail: UPLOADED_AND_WAITING }
      : { state: stateOf(status), code: codeOf(status), detail: describe(status, folder) }),
    samples,
    yield: record.yield,
    actions: isUnapproved ? ['approve', 'attach-sheet', 'review', 'dismiss'] : actionsOf(run),
    submissions,
  };
}

function actionsOf(run: WatchedRun): RunAction[] {
  const { status, growsInBatches, samples } = run.record;
  const [state, { code }] = [stateOf(status), status];
  if (!isLive(run)) return state === 'attention' ? ['review', 'dismiss'] : ['review'];
  if (code === 'with-other') return [];
  if (code === 'gone' || isOutOfHand(status)) return ['dismiss'];
  const when = (applies: boolean, action: RunAction): RunAction[] => (applies ? [action] : []);
  return [
    ...when(awaitsApproval(status), 'approve'),
    ...when(
      !run.requests.submitNow && (code === 'stalled' || code === 'batch' || code === 'promised-files'),
      'submit-now',
    ),
    ...when(
      state === 'waiting' && code !== 'needs-sheet' && growsInBatches && samples.length > 0,
      'analyse-now',
    ),
    'attach-sheet',
    ...when(state !== 'waiting', 'review'),
    'dismiss',
  ];
}
