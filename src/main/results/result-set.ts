/** An analysis's own subfolder of results, which ends with a file that says the set is complete. */
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { plural } from '../../shared/format';
import type { DownloadOutcome, Named, SavedOutput } from '../../shared/jobs';
import type { JobResults } from '../../shared/service/responses';
import type { Owner } from '../auth/auth';
import { readIfThere, replaceFile } from '../support/atomic-file';
import { Failure, fileCause, systemCode } from '../support/errors';
import { moveFile, readWhole, removeFile, syncFolder } from '../support/files';
import { isWithin } from '../support/paths';
import { guardFolders } from '../support/shares/guard';
import { writeNewFile } from '../support/shares/disk';
import { chooseOutputs } from '../jobs/download';
import type { DownloadOptions, Jobs } from '../jobs/jobs';
import { entryAt, makeFolders } from '../jobs/local-files';
import { COMPLETE_FILE, INCOMPLETE_FILE, resultsFolderName, SAMPLES_FILE } from '../jobs/local-names';
import type { Origin } from '../jobs/origin';
import { outputsBySample } from './sample-outputs';
import { samplesCsv } from './samples-csv';
import { placed } from './saved-results';

export type ResultSetOptions = Omit<DownloadOptions, 'dir'> & {
  parent: string;
  /** Told the analysis's own folder, before anything is put there. */
  onFolder?: (dir: string) => void;
  /** Told the whole set, once its last file is there. */
  onComplete?: (whole: DownloadOutcome) => void;
};

/** From the names of a folder's entries. True from before the first output arrives. */
export function isResultSet(names: readonly string[]): boolean {
  return names.some((name) => name === COMPLETE_FILE || name.startsWith(INCOMPLETE_FILE));
}

/**
 * The one saver of results, for watched folders, commands and the window. `parent` must exist. The last file is
 * written only once every output of a successful analysis is there, whether they came together or a few at a time.
 */
export async function saveResultSet(
  jobs: Jobs,
  owner: Owner,
  job: Named<JobResults>,
  { parent, onFolder, onComplete, ...options }: ResultSetOptions,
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
  chooseOutputs(job, options.filenames);
  guardFolders(parent);
  const dir = await makeFolders(parent, [resultsFolderName(job)]).catch(refuse);
  onFolder?.(dir);
  await writeNewFile(join(dir, INCOMPLETE_FILE), '').catch(
    (error: unknown) => systemCode(error) === 'EEXIST' || refuse(error),
  );
  const download = (filenames?: readonly string[]) =>
    jobs.download(owner, job.id, { ...options, dir, filenames });

  const outcome = await download(options.filenames);
  let whole: DownloadOutcome | null = outcome;
  if (options.filenames && outcome.failed.length === 0) {
    // With the rest already here, asking for all only checks them.
    const { saved } = await jobs.results(owner, job.id, { signal: options.signal, orSaved: true });
    whole = (await hasEveryOutput(job, outcome.dir, saved)) ? await download() : null;
  }
  if (whole?.failed.length === 0 && job.job_status === 'success') {
    await complete(job, whole, jobs.originOf(owner.service, job.id)).catch(refuse);
    onComplete?.(whole);
  } else for (const name of [COMPLETE_FILE, SAMPLES_FILE]) await removeFile(join(dir, name)).catch(refuse);
  return outcome;
}

async function hasEveryOutput({ outputs }: JobResults, dir: string, saved: SavedOutput[]): Promise<boolean> {
  const here = new Set<string>();
  for (const { filename, path } of saved)
    if (isWithin(dir, path) && (await entryAt(path).catch(() => null))) here.add(filename);
  return (outputs ?? []).every(({ filename }) => here.has(filename));
}

export function incompleteDownload({ dir, failed }: DownloadOutcome): Failure {
  const causes = failed.map(({ message }) => message).join(' ');
  return new Failure(
    'download-incomplete',
    `${plural(failed.length, 'output')} could not be saved in ${dir}. ${causes}`,
  );
}

async function complete(
  job: Named<JobResults>,
  { dir, saved, named }: DownloadOutcome,
  origin: Origin | null,
): Promise<void> {
  const entry = (output: SavedOutput) => ({
    ...placed(dir, output),
    size: output.size,
    sha256: output.sha256,
  });
  const outcomes = origin?.outcomes ?? [];
  const table = samplesCsv(outputsBySample(outcomes, [...saved, ...named].map(entry)));
  const tablePath = join(dir, SAMPLES_FILE);
  if ((await readIfThere(tablePath)) !== table) await replaceFile(tablePath, table);

  const contents = {
    jobId: job.id,
    name: job.user_provided_name ?? null,
    files: saved.map(entry),
    ...(named.length > 0 && { localName: job.localName, named: named.map(entry) }),
    outcomes,
    interim: origin?.interim ?? false,
    supersedes: origin?.supersedes ?? null,
  };
  const text = `${JSON.stringify(contents, null, 2)}\n`;
  const path = join(dir, COMPLETE_FILE);
  const marker = join(dir, INCOMPLETE_FILE);
  // A script that waits for this file is not set off again by a repeat.
  if ((await readWhole(path).catch(() => null))?.toString() === text) return removeFile(marker);

  // The draft takes over as the marker, so the folder is never unmarked and nothing changes after the last file.
  const draft = `${marker}-${randomBytes(4).toString('hex')}`;
  try {
    await writeNewFile(draft, text);
  } catch (error) {
    await removeFile(draft);
    throw error;
  }
  await removeFile(marker);
  await moveFile(draft, path);
  await syncFolder(dir);
}
