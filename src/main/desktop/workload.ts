import { formatCount, plural } from '../../shared/format';
import type { Engine } from '../engine';
import { sumOf } from '../support/collections';

/** What engines have in hand. */
export type Workload = {
  /** Submissions on their way, including those that wait for their run. */
  active: number;
  /** Whether bytes remain to be uploaded, or an analysis remains to be made of them. */
  sending: boolean;
  percentSent: number;
  folders: number;
  needsYou: number;
};

export type TrayState = { icon: 'ready' | 'busy' | 'attention'; summary: string };

export async function workloadOf(engines: readonly Engine[]): Promise<Workload> {
  const folders = (await Promise.all(engines.map((engine) => engine.folders.list()))).flat();
  const queues = engines.map((engine) => engine.submissions.summary());
  const bytes = sumOf(queues, (queue) => queue.bytes);
  const bytesSent = sumOf(queues, (queue) => queue.bytesSent);
  return {
    active: sumOf(queues, (queue) => queue.active),
    sending: bytesSent < bytes || engines.some((engine) => engine.submissions.unfinished().length > 0),
    percentSent: bytes > 0 ? Math.floor((100 * bytesSent) / bytes) : 0,
    folders: folders.length,
    needsYou: (await Promise.all(engines.map((engine) => engine.overview.needs()))).flat().length,
  };
}

export function trayStateOf({ sending, percentSent, folders, needsYou }: Workload): TrayState {
  if (needsYou > 0)
    return { icon: 'attention', summary: `${plural(needsYou, 'thing needs', 'things need')} you` };
  if (sending) return { icon: 'busy', summary: `Uploading, ${formatCount(percentSent)}% sent` };
  return { icon: 'ready', summary: folders > 0 ? `Watching ${plural(folders, 'folder')}` : 'Ready' };
}

/** From 0 to 1, or -1 for no bar. */
export function taskbarProgressOf({ sending, percentSent }: Workload): number {
  return sending ? percentSent / 100 : -1;
}
