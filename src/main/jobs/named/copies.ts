/** The folder of copies with the lab's names put back, beside the outputs as the service sent them. */
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { Codebook, type CodedName } from '../../../shared/codebook';
import type { SavedOutput } from '../../../shared/jobs';
import type { JobResults } from '../../../shared/service/responses';
import type { Ledger } from '../../ledger/ledger';
import { partPathIn } from '../../support/atomic-file';
import { moveFile, readWhole, removeFile, syncFolder } from '../../support/files';
import { writeNewFile } from '../../support/shares/disk';
import { digestFile, freePath, holds, makeFolders } from '../local-files';
import { LocalNames, safeInFileNames } from '../local-names';
import { isChecksumList, relist, type Pair } from './checksums';
import { writeNamedCopy, type Codebooks } from './rewrite';

export const NAMED_FOLDER = 'named';

const copyRow = z.object({ path: z.string(), size: z.number(), sha256: z.string(), madeFrom: z.string() });

export class NamedCopies {
  private readonly codebooks: Codebooks;
  private readonly names: LocalNames;

  constructor(
    private readonly ledger: Ledger,
    private readonly job: JobResults & { service: string },
    codes: readonly CodedName[],
    private readonly place: {
      dir: string;
      folder: string;
      savedAs(filename: string): SavedOutput | undefined;
    },
  ) {
    const inFileNames = new Codebook(safeInFileNames(codes));
    this.codebooks = { inText: new Codebook(codes), inFileNames };
    this.names = new LocalNames(
      (job.outputs ?? []).map(({ filename }) => filename),
      (filename) => inFileNames.putBack(filename),
    );
  }

  /** Safe to repeat. It replaces only a copy of its own that nobody has edited. */
  async save(output: SavedOutput, signal: AbortSignal): Promise<SavedOutput> {
    const { ledger, job, names, place } = this;
    const { filename } = output;
    const name = names.of(filename);
    const folder = await makeFolders(place.dir, [place.folder, ...name.folders]);
    const intact = await this.intactCopy(filename, signal);
    const list = isChecksumList(output) ? await this.relisted(output, folder, signal) : null;
    // A list changes with the copies that it describes.
    if (intact?.madeFrom === output.sha256 && (!list || list.equals(await readWhole(intact.path))))
      return { filename, path: intact.path, size: intact.size, sha256: intact.sha256 };

    const part = partPathIn(folder);
    try {
      if (list) await writeNewFile(part, list);
      else await writeNamedCopy(output, part, this.codebooks, signal);
      const { size, sha256 } = await digestFile(part, signal);
      const path = intact?.path ?? (await freePath(folder, names, name, { size, sha256 }, signal));
      await moveFile(part, path);
      await syncFolder(folder);
      ledger.run(
        'INSERT OR REPLACE INTO named_copies (path, service, job_id, filename, size, sha256, made_from) VALUES (?, ?, ?, ?, ?, ?, ?)',
        path,
        job.service,
        job.id,
        filename,
        size,
        sha256,
        output.sha256,
      );
      return { filename, path, size, sha256 };
    } catch (error) {
      await removeFile(part).catch(() => undefined);
      throw error;
    }
  }

  private async intactCopy(filename: string, signal: AbortSignal): Promise<z.infer<typeof copyRow> | null> {
    const { ledger, job, names, place } = this;
    const folder = join(place.dir, place.folder, ...names.of(filename).folders);
    const earlier = ledger
      .all(
        copyRow,
        `SELECT path, size, sha256, made_from AS madeFrom FROM named_copies
         WHERE service = ? AND job_id = ? AND filename = ? ORDER BY rowid DESC`,
        job.service,
        job.id,
        filename,
      )
      .find(({ path }) => dirname(path) === folder);
    return earlier && (await holds(earlier.path, earlier, signal)) ? earlier : null;
  }

  private async relisted(list: SavedOutput, folder: string, signal: AbortSignal): Promise<Buffer | null> {
    const { job, place } = this;
    const listed = new Set(job.outputs?.map(({ filename }) => filename));
    const pairOf = async (filename: string): Promise<Pair | null> => {
      if (filename === list.filename || !listed.has(filename)) return null;
      const [original, copy] = [place.savedAs(filename), await this.intactCopy(filename, signal)];
      if (!original || copy?.madeFrom !== original.sha256) return null;
      return (await holds(original.path, original, signal))
        ? { original: original.path, copy: copy.path }
        : null;
    };
    return relist(await readWhole(list.path), {
      filename: list.filename,
      folder,
      root: join(place.dir, place.folder),
      pairOf,
      codebook: this.codebooks.inText,
      signal,
    });
  }
}
