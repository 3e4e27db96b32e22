import type { ScreenId } from '../../shared/screens';
import { call } from '../bridge';

/** The screen to start on: Today if there is a submission or a watched folder, else New analysis. */
export async function firstScreen(): Promise<ScreenId> {
  const [sent, folders] = await Promise.all([
    call('queue:list', { page: { offset: 0, limit: 1 } }),
    call('folders:list'),
  ]);
  return sent.total > 0 || folders.length > 0 ? 'today' : 'new-analysis';
}
