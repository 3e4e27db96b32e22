/** An analysis's own subfolder of results, which ends with a file that says the set is complete. */
import { randomBytes } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { plural } from '../../shared/format';
import type { DownloadOutcome } from '../../shared/jobs';
import type { JobResults } from '../../shared/service/responses';
import { Failure, fileCause, systemCode } from '../support/errors';
import { moveFile, readWhole, removeFile, syncFolder } from '../support/files';
import { namesBelow } from '../support/paths';
import { makeFolders } from '../jobs/local-files';
import { COMPLETE_FILE, INCOMPLETE_FILE, resultsFolderName } from '../jobs/local-names';

/** From the names of a folder's entries. True from before the first output arrives. */
export function isResultSet(names: readonly string[]): boolean {
  return names.some((name) => name === COMPLETE_FILE || name.startsWith(INCOMPLETE_FILE));
}

/** `parent` must exist. The last file is written only when `download` saved every output. */
export async function saveResultSet(
  job: JobResults,
  parent: string,
  download: (dir: string) => Promise<DownloadOutcome>,
): Promise<DownloadOutcome> {
  const refuse = (error: unknown): never => {
    if (error instanceof Failure) throw error;
    const advice =
      systemCode(error) === 'ENOENT'
        ? 'Connect its share, or make the folder again.'
        : 'Put that right, or choose another folder.';
    throw new Failure(
      'bad-folder',
      `Results cannot be saved in ${parent} because ${fileCause(error)}. ${advice}`,
    );
  };
  const dir = await makeFolders(parent, [resultsFolderName(job)]).catch(refuse);
  await writeNew(join(dir, INCOMPLETE_FILE), '').catch(
    (error: unknown) => systemCode(error) === 'EEXIST' || refuse(error),
  );
  const outcome = await download(dir);
  await (outcome.failed.length > 0 ? removeFile(join(dir, COMPLETE_FILE)) : complete(job, outcome)).catch(
    refuse,
  );
  return outcome;
}

export function incompleteDownload({ dir, failed }: DownloadOutcome): Failure {
  const causes = failed.map(({ message }) => message).join(' ');
  return new Failure(
    'download-incomplete',
    `${plural(failed.length, 'output')} could not be saved in ${dir}. ${causes}`,
  );
}

async function complete(job: JobResults, { dir, saved }: DownloadOutcome): Promise<void> {
  const files = saved.map(({ filename, path, size, sha256 }) => ({
    filename,
    path: namesBelow(dir, path).join('/'),
    size,
    sha256,
  }));
  const text = `${JSON.stringify({ jobId: job.id, name: job.user_provided_name ?? null, files }, null, 2)}\n`;
  const path = join(dir, COMPLETE_FILE);
  const marker = join(dir, INCOMPLETE_FILE);
  // A script that waits for this file is not set off again by a repeat.
  if ((await readWhole(path).catch(() => null))?.toString() === text) return removeFile(marker);

  // The draft takes over as the marker, so the folder is never unmarked and nothing changes after the last file.
  const draft = `${marker}-${randomBytes(4).toString('hex')}`;
  try {
    await writeNew(draft, text);
  } catch (error) {
    await removeFile(draft);
    throw error;
  }
  await removeFile(marker);
  await moveFile(draft, path);
  await syncFolder(dir);
}

function writeNew(path: string, text: string): Promise<void> {
  return writeFile(path, text, { flag: 'wx', flush: true });
}
