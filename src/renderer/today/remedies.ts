import { tick } from 'svelte';
import type { Remedy } from '../../shared/overview';
import { call } from '../bridge';
import { beforeApproving } from '../folders/questions';
import { openReview } from '../run/review';
import { goToPart } from '../settings/go-to-part';
import { confirmation } from '../stores/confirmation.svelte';
import type { Workspace } from '../stores/workspace';

export const REMEDY_LABELS: Record<Remedy['type'], string> = {
  'open-run': 'Open the run',
  approve: 'Approve',
  'attach-sheet': 'Attach a sheet…',
  review: 'Review',
  'sign-in': 'Sign in',
  'open-analysis': 'Open the analysis',
  'open-folder': 'Open Watched folders',
  'open-account': 'Open Account',
  'open-settings': 'Open Settings',
};

export async function applyRemedy(remedy: Remedy, workspace: Workspace): Promise<void> {
  const { navigation, user } = workspace;
  switch (remedy.type) {
    case 'open-run':
      navigation.openRun({ key: remedy.key });
      return;
    case 'approve': {
      const { watched } = await call('overview:run', { key: remedy.key });
      const question = watched && beforeApproving(watched, user?.email);
      if (question && !(await confirmation.ask(question))) return;
      return call('folders:ask', { runId: remedy.runId, action: 'approve' });
    }
    case 'attach-sheet':
      return call('folders:attach-sheet', { runId: remedy.runId });
    case 'review':
      return openReview(remedy.runId, navigation);
    case 'sign-in':
      return workspace.beginSignIn({ switchUser: user !== null && user.email !== remedy.email });
    case 'open-analysis':
      navigation.openJob(remedy.jobId);
      return;
    case 'open-folder':
      navigation.open('folders');
      return;
    case 'open-account':
      navigation.open('account');
      return;
    case 'open-settings':
      navigation.open('settings');
      await tick();
      if (remedy.part) goToPart(remedy.part);
  }
}
