import { call } from '../bridge';
import type { Navigation } from '../stores/navigation.svelte';

/** Opens a watched run's own draft. */
export async function openReview(runId: number, navigation: Navigation): Promise<void> {
  const [draftId] = await call('folders:review', { runId });
  if (!draftId) throw new Error('This run holds no reads to review.');
  navigation.openDraft(draftId);
}
