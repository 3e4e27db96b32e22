import type { Question } from '../stores/confirmation.svelte';

type Owned = { ownerEmail: string | null };
type Kind = 'upload' | 'run' | 'folder';

/** A sentence that names the owner. Null if the owner is unknown or is `atDesk`, the signed-in user's email. */
export function whose(kind: Kind, { ownerEmail }: Owned, atDesk: string | undefined): string | null {
  return ownerEmail === null || ownerEmail === atDesk ? null : `This ${kind} belongs to ${ownerEmail}.`;
}

export function namingOwner(question: Question, owner: string | null): Question {
  return owner === null ? question : { ...question, message: `${owner} ${question.message}` };
}

/** Approving one's own work needs no question. */
export function beforeApprovingFor(owner: string | null, name: string): Question | null {
  if (owner === null) return null;
  return {
    title: `Approve “${name}”?`,
    message: `${owner} It is sent under their name, and uses their credits.`,
    confirm: 'Approve for them',
    decline: 'Keep waiting',
  };
}
