import type { FolderView, RunAction, RunView } from '../../shared/watch';
import { isRunning } from '../support/processes';
import { signInWanted } from './folders/owner';
import { barOn } from './folders/policy';
import type { Folder } from './folders/store';
import { GONE, NEEDS_APPROVAL, NEEDS_CONTROL, STALLED } from './runs/outcome';
import type { WatchTools } from './ports';
import { submissionsOf, type Run } from './runs/store';

export async function folderView(
  { runs, auth, presets, settings }: WatchTools,
  folder: Folder,
): Promise<FolderView> {
  const { id, path, owner, config, scan } = folder;
  const bar = barOn(settings, folder);
  const isWatched = !bar && scan !== null && isRunning(scan.pid);
  const isSignedOut = isWatched && scan.health !== 'lost' && !(owner && (await auth.isSignedIn(owner)));
  return {
    id,
    path,
    config,
    preset: config.preset === null ? null : presets.find(config.preset),
    ownerEmail: owner?.email ?? null,
    addedAt: new Date(folder.addedAt).toISOString(),
    health: !isWatched ? 'unwatched' : isSignedOut ? 'signed-out' : scan.health,
    healthDetail: isSignedOut ? signInWanted(folder) : isWatched ? scan.detail : bar,
    policy: folder.policy === 'declined' ? null : folder.policy,
    lastScanAt: scan && new Date(scan.at).toISOString(),
    counts: runs.counts(id),
  };
}

export function actionsOf({
  record: { state, code, growsInBatches, samples },
  settled,
  requests,
}: Run): RunAction[] {
  if (settled) return state === 'attention' ? ['review', 'dismiss'] : ['review'];
  const when = (applies: boolean, action: RunAction): RunAction[] => (applies ? [action] : []);
  return [
    ...when(code === NEEDS_APPROVAL || code === NEEDS_CONTROL, 'approve'),
    ...when(!requests.submitNow && (code === STALLED || code === 'batch'), 'submit-now'),
    ...when(state === 'waiting' && growsInBatches && samples.length > 0 && code !== GONE, 'analyse-now'),
    ...when(code !== GONE, 'attach-sheet'),
    ...when(state === 'attention' && code !== GONE, 'review'),
    'dismiss',
  ];
}

export function runView({ submissions }: WatchTools, run: Run): RunView {
  const { id, folderId, path, record } = run;
  const { name, facts, state, code, detail, samples } = record;
  return {
    id,
    folderId,
    path,
    name,
    facts,
    state,
    code,
    detail,
    samples,
    yield: record.yield,
    actions: actionsOf(run),
    submissions: submissionsOf(run).map((own) => submissions.get(own)),
  };
}
