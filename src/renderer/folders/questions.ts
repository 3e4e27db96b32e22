/** What is asked before a step that cannot be taken back. */
import type { FolderView, RunView } from '../../shared/watch';
import { beforeApprovingFor, namingOwner, whose } from '../account/whose';
import type { Question } from '../stores/confirmation.svelte';
import { fileNameOf } from '../wording';

export function beforeRemoving({ path }: FolderView): Question {
  return {
    title: `Stop watching ${fileNameOf(path)}?`,
    message:
      'New runs will not be sent, and the uploads of runs still in progress are cancelled. Finished runs that are on their way carry on, and those that await approval stay unsent. Nothing in the folder is deleted.',
    confirm: 'Stop watching',
    decline: 'Keep watching',
  };
}

export function beforeTakingOver({ path, ownerEmail }: FolderView, email: string): Question {
  return {
    title: `Take over ${fileNameOf(path)}?`,
    message: `Its runs will be submitted as ${email}${ownerEmail ? ` instead of ${ownerEmail}` : ''}, with your credits. Runs still in progress are uploaded again from the start. Those already on their way stay with their owner.`,
    confirm: 'Take over',
    decline: 'Leave it',
  };
}

export function beforeSubmittingNow({ name }: RunView): Question {
  return {
    title: `Submit what is there of ${name}?`,
    message:
      'Nothing shows that this run is complete, so reads may be missing. Its whole files are analysed as they are, which uses credits and cannot be undone. Files that arrive later are shown to you, not sent.',
    confirm: 'Submit what is there',
    decline: 'Keep waiting',
  };
}

/** Null where the run waits for nothing but approval, and its owner is at the desk. */
export function beforeApproving(run: RunView, atDesk: string | undefined): Question | null {
  const [question, owner] = [beforeWaiving(run), whose('run', run, atDesk)];
  return question ? namingOwner(question, owner) : beforeApprovingFor(owner, run.name);
}

function beforeWaiving({ name, code }: RunView): Question | null {
  if (code === 'sheet-mismatch')
    return {
      title: `Send ${name} with this sheet?`,
      message:
        'The sheet does not fit the reads, so a specimen may be left out or go without its name. Review shows what would be sent.',
      confirm: 'Send as it is',
      decline: 'Keep waiting',
    };
  if (code === 'mixed-reads')
    return {
      title: `Send ${name} as it is?`,
      message:
        'A sample may hold the reads of several specimens, or reads that another file holds too. Its results could mislead. Review shows which.',
      confirm: 'Send as it is',
      decline: 'Keep waiting',
    };
  if (code !== 'needs-control') return null;
  return {
    title: `Send ${name} without a negative control?`,
    message:
      'This folder requires one, and none was found. If the run has one, attach a sheet that marks it.',
    confirm: 'Send without a control',
    decline: 'Keep waiting',
  };
}

export function beforeDismissing({ name }: RunView): Question {
  return {
    title: `Dismiss ${name}?`,
    message:
      'Nothing more of this run will be sent by itself, even when it finishes. An analysis already made is not affected. You can still send the rest with Review.',
    confirm: 'Dismiss',
    decline: 'Keep it',
  };
}
