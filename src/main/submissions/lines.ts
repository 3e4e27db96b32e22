/** An analysis, with those that ran it again or corrected it, is a line. */
import { z } from 'zod';
import type { Correction, LineMember } from '../../shared/submission';
import { hasFailed } from '../../shared/service/enums';
import type { Ledger } from '../ledger/ledger';

const text = z.string().nullable();
const member = z.object({ id: z.string(), name: z.string(), jobId: text, jobStatus: text });
const correction = z.object({ jobId: z.string(), reason: z.string() });
const bound = z.object({ id: z.string(), jobId: z.string() });

export class Lines {
  constructor(private readonly ledger: Ledger) {}

  /** Adds a submission to the line of the one that it follows, or of the held one that it replaces. */
  extend(id: string, follows: { submissionId: string; reason: string | null }, inPlaceOf?: string): void {
    this.ledger.run(
      `UPDATE submissions SET follows = ?, correction = ?,
         line = (SELECT coalesce(line, id || '/') FROM submissions WHERE id = ?) WHERE id = ?`,
      follows.submissionId,
      follows.reason,
      inPlaceOf ?? follows.submissionId,
      id,
    );
  }

  /** For one of several analyses that share out an earlier one's samples: none of them supersedes another. */
  branch(id: string): void {
    this.ledger.run(`UPDATE submissions SET line = line || id || '/' WHERE id = ?`, id);
  }

  /** What it runs again or corrects. */
  follows(id: string): { submissionId: string; name: string; reason: string | null } | null {
    return this.ledger.get(
      z.object({ submissionId: z.string(), name: z.string(), reason: text }),
      `SELECT earlier.id AS submissionId, earlier.name, own.correction AS reason
       FROM submissions AS own JOIN submissions AS earlier ON earlier.id = own.follows WHERE own.id = ?`,
      id,
    );
  }

  /** The newest of its line that has not failed or been cancelled, or where all have failed, the newest. It may have no job yet. */
  current(id: string): LineMember {
    const members = this.ledger.all(
      member,
      `WITH lined AS NOT MATERIALIZED (SELECT *, coalesce(line, id || '/') AS path FROM submissions)
       SELECT other.id, other.name, other.job_id AS jobId, jobs.status AS jobStatus
       FROM lined AS own JOIN lined AS other ON instr(other.path, own.path) = 1 OR instr(own.path, other.path) = 1
       LEFT JOIN jobs ON jobs.service = other.service AND jobs.id = other.job_id
       WHERE own.id = ? AND other.state != 'cancelled' ORDER BY other.seq DESC`,
      id,
    );
    const found = members.find(({ jobStatus }) => !hasFailed(jobStatus ?? '')) ?? members[0];
    if (!found) throw new Error(`The line of ${id} has no analysis`);
    return { id: found.id, name: found.name, jobId: found.jobId };
  }

  superseder(id: string): Correction | null {
    return this.ledger.get(
      correction,
      `SELECT job_id AS jobId, correction AS reason FROM submissions
       WHERE id = (SELECT superseded_by FROM submission_facts WHERE id = ?)`,
      id,
    );
  }

  /** The jobs among `jobIds` that this ledger sent, each with its submission's id. */
  boundTo(service: string, jobIds: readonly string[]): z.infer<typeof bound>[] {
    return this.ledger.all(
      bound,
      'SELECT id, job_id AS jobId FROM submissions WHERE service = ? AND job_id IN (SELECT value FROM json_each(?))',
      service,
      JSON.stringify(jobIds),
    );
  }
}
