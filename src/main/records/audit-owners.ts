/** Whose work an entry is about. It follows from the chain alone, so an old log has owners too and an export's can be checked. */
import { z } from 'zod';
import type { ChainEntry } from '../ledger/chain';

/** The types of entry from which later ones take their owner. */
export const SUBMISSION_ORIGINS = ['accepted', 'submitted', 'link'];
export const FOLDER_ORIGINS = ['folder-added', 'folder-changed', 'folder-taken-over'];

const text = z.string().optional().catch(undefined);
const clues = z.object({
  owner: z.object({ email: z.string() }).optional().catch(undefined),
  email: text,
  jobId: text,
  folderId: text,
});

export function cluesIn({ data }: Pick<ChainEntry, 'data'>): Partial<z.infer<typeof clues>> {
  try {
    return clues.parse(JSON.parse(data));
  } catch {
    return {};
  }
}

export class OwnerTrail {
  private readonly submissions = new Map<string, string>();
  private readonly jobs = new Map<string, string>();
  private readonly folders = new Map<string, string>();

  /** Takes entries oldest first. Null for what is nobody's work, such as a setting. */
  next(entry: ChainEntry): string | null {
    const { type, submissionId } = entry;
    const { owner, email, jobId, folderId } = cluesIn(entry);
    const found =
      owner?.email ??
      email ??
      this.submissions.get(submissionId ?? '') ??
      this.jobs.get(jobId ?? '') ??
      this.folders.get(folderId ?? '');
    if (found === undefined) return null;
    if (submissionId && SUBMISSION_ORIGINS.includes(type)) {
      this.submissions.set(submissionId, found);
      if (jobId) this.jobs.set(jobId, found);
    }
    if (folderId && FOLDER_ORIGINS.includes(type)) this.folders.set(folderId, found);
    return found;
  }
}
