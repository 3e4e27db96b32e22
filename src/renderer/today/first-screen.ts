import type { ScreenId } from '../../shared/screens';
import { call } from '../bridge';

/** Today, once it has anything to tell. */
export async function firstScreen(): Promise<ScreenId> {
  const [sent, folders] = await Promise.all([
    call('queue:list', { page: { offset: 0, limit: 1 } }),
    call('folders:list'),
  ]);
  return sent.total > 0 || folders.length > 0 ? 'today' : 'new-analysis';
}
