/** The audit log, as the window and the command line show it. */
export type AuditEntryView = {
  seq: number;
  time: string;
  type: string;
  submissionId: string | null;
  osUser: string;
  /** Who was at the desk: the last to sign in. */
  user: string | null;
  /** Whose submission, analysis, folder or sign-in it is about. */
  owner: string | null;
  summary: string;
  hash: string;
};

export type AuditFault = {
  code: 'changed' | 'missing' | 'out-of-order' | 'head-not-found';
  seq: number | null;
  message: string;
};

/** `entries` and `head` are those of the part that is intact: all of it, unless there is a fault. */
export type AuditVerdict = { intact: boolean; entries: number; head: string; fault: AuditFault | null };
