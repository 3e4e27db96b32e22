/** The ledger's record of outputs that were saved, and of those that were begun. */
import { dirname } from 'node:path';
import { z } from 'zod';
import type { SavedOutput } from '../../shared/jobs';
import type { Ledger } from '../ledger/ledger';
import { partPathIn } from '../support/atomic-file';
import type { Clock } from '../support/clock';
import { isRunning } from '../support/processes';

type JobKey = { service: string; jobId: string };
type OutputKey = JobKey & { filename: string };

/** The temporary file of a download, and the version of the output that its bytes are from. */
export type PartFile = { path: string; etag: string | null };

const savedRow = z.object({ filename: z.string(), path: z.string(), size: z.number(), sha256: z.string() });
const partRow = z.object({ path: z.string(), etag: z.string().nullable(), pid: z.number().nullable() });

const SAVED = 'SELECT filename, path, size, sha256 FROM saved_outputs WHERE service = ? AND job_id = ?';
const NEWEST_FIRST = 'ORDER BY rowid DESC';

export class DownloadRecords {
  constructor(
    private readonly ledger: Ledger,
    private readonly clock: Clock,
  ) {}

  savedOf({ service, jobId }: JobKey): SavedOutput[] {
    return this.ledger.all(savedRow, `${SAVED} ${NEWEST_FIRST}`, service, jobId);
  }

  /** Where this output was last saved in this folder. */
  savedIn(folder: string, { service, jobId, filename }: OutputKey): SavedOutput | undefined {
    return this.ledger
      .all(savedRow, `${SAVED} AND filename = ? ${NEWEST_FIRST}`, service, jobId, filename)
      .find(({ path }) => dirname(path) === folder);
  }

  addSaved({ service, jobId }: JobKey, output: SavedOutput): void {
    this.ledger.transaction(() => {
      this.ledger.run(
        'INSERT OR REPLACE INTO saved_outputs (path, service, job_id, filename, size, sha256, saved_at) VALUES (?, ?, ?, ?, ?, ?, ?)',
        output.path,
        service,
        jobId,
        output.filename,
        output.size,
        output.sha256,
        new Date(this.clock.now()).toISOString(),
      );
      this.ledger.record({ type: 'output-saved', data: { service, jobId, ...output } });
    });
  }

  /** Takes over an unfinished download that nobody is writing, or begins one. No two writers share a file. */
  claimPart(folder: string, { service, jobId, filename }: OutputKey): PartFile {
    return this.ledger.transaction(() => {
      const { path, etag } = this.ledger
        .all(
          partRow,
          'SELECT path, etag, pid FROM partial_downloads WHERE service = ? AND job_id = ? AND filename = ?',
          service,
          jobId,
          filename,
        )
        .find(({ path, pid }) => dirname(path) === folder && !isRunning(pid)) ?? {
        path: partPathIn(folder),
        etag: null,
      };
      this.ledger.run(
        'INSERT OR REPLACE INTO partial_downloads (path, service, job_id, filename, etag, pid) VALUES (?, ?, ?, ?, ?, ?)',
        path,
        service,
        jobId,
        filename,
        etag,
        process.pid,
      );
      return { path, etag };
    });
  }

  setEtag(part: PartFile, etag: string | null): void {
    this.ledger.run('UPDATE partial_downloads SET etag = ? WHERE path = ?', etag, part.path);
    part.etag = etag;
  }

  releasePart({ path }: PartFile): void {
    this.ledger.run('UPDATE partial_downloads SET pid = NULL WHERE path = ?', path);
  }

  forgetPart({ path }: PartFile): void {
    this.ledger.run('DELETE FROM partial_downloads WHERE path = ?', path);
  }
}
