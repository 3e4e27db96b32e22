import type { SubmissionAction, SubmissionView } from '../../shared/submission';
import { beforeApprovingFor, namingOwner, whose } from '../account/whose';
import type { Question } from '../stores/confirmation.svelte';

export const ACTION_LABELS: Record<SubmissionAction, string> = {
  pause: 'Pause',
  resume: 'Resume',
  cancel: 'Cancel',
  retry: 'Try again',
  'send-anyway': 'Send anyway',
  link: 'Link',
  approve: 'Approve',
  prioritise: 'Send first',
};

/** What is asked before an action that cannot be undone. It names the owner to anyone else at the desk. */
export function questionBefore(
  action: SubmissionAction,
  submission: SubmissionView,
  atDesk: string | undefined,
): Question | null {
  const owner = whose('upload', submission, atDesk);
  if (action === 'approve') return beforeApprovingFor(owner, submission.name);
  const question = questionAbout(action, submission.name);
  return question && namingOwner(question, owner);
}

function questionAbout(action: SubmissionAction, name: string): Question | null {
  switch (action) {
    case 'cancel':
      return {
        title: `Cancel “${name}”?`,
        message:
          'The upload stops and cannot be resumed. Files that have already arrived stay with the service. Your own files are not touched.',
        confirm: 'Cancel submission',
        decline: 'Keep it',
      };
    case 'send-anyway':
      return {
        title: `Send “${name}” anyway?`,
        message:
          'The service may already have this analysis. Sending it makes another, which may use more credits.',
        confirm: 'Send anyway',
        decline: 'Do not send',
      };
    case 'link':
      return {
        title: `Link “${name}” to this analysis?`,
        message:
          'Its results will be shown as the results of these samples, and no new analysis is made. Link only if you are sure that it holds the same specimens.',
        confirm: 'Link',
        decline: 'Do not link',
      };
    default:
      return null;
  }
}
