/** Saves a job's outputs under a folder, a few at a time. */
import { join } from 'node:path';
import type { DownloadOutcome, SavedOutput } from '../../shared/jobs';
import { hasEnded } from '../../shared/service/enums';
import type { JobFile, JobResults } from '../../shared/service/responses';
import type { Owner } from '../auth/auth';
import { codesOf } from '../samples/coded-names';
import { forEachAtOnce } from '../support/concurrency';
import { Failure, fileCause, needsSignIn, systemCode } from '../support/errors';
import { ensureFolder, moveFile, removeFile, speltAsOnDisk, syncFolder } from '../support/files';
import { createProgressTally } from './download-progress';
import type { DownloadRecords } from './download-records';
import { fetchOutput } from './fetch-output';
import { digestFile, entryAt, freePath, holds, makeFolders, type Digest } from './local-files';
import { LocalNames, type LocalName } from './local-names';
import { isChecksumList } from './named/checksums';
import { NAMED_FOLDER, NamedCopies } from './named/copies';
import type { DownloadOptions, JobPorts } from './types';

const PARALLEL_FILES = 4;

export async function downloadOutputs(
  { ledger, transport, clientFor, clock, log, records }: JobPorts & { records: DownloadRecords },
  owner: Owner,
  results: JobResults,
  options: DownloadOptions & { signal: AbortSignal },
): Promise<DownloadOutcome> {
  const { signal, patience = 'brief' } = options;
  const jobId = results.id;
  const dir = await speltAsOnDisk(options.dir);
  const wanted = chooseOutputs(results, options.filenames);
  const names = new LocalNames((results.outputs ?? []).map(({ filename }) => filename));
  const codes = codesOf(ledger, results);
  const copies =
    codes.length > 0 &&
    new NamedCopies(ledger, { ...results, service: owner.service }, codes, {
      dir,
      folder: names.spare({ folders: [], file: NAMED_FOLDER }).file,
      savedAs: (filename) =>
        records.savedIn(join(dir, ...names.of(filename).folders), {
          service: owner.service,
          jobId,
          filename,
        }),
    });
  const tally = createProgressTally(wanted, clock, options.onProgress);

  await ensureFolder(dir).catch((error: unknown) => {
    const cause = systemCode(error) === 'EEXIST' ? 'it is a file' : fileCause(error);
    throw new Failure(
      'bad-folder',
      `Results cannot be saved in ${dir} because ${cause}. Choose another folder.`,
      'input',
    );
  });

  /** An earlier copy gives up its name to the new one, and is kept beside it if it has been edited since. */
  async function makeRoom(
    folder: string,
    name: LocalName,
    digest: Digest,
    earlier?: SavedOutput,
  ): Promise<string> {
    if (!earlier || !(await entryAt(earlier.path))?.isFile())
      return freePath(folder, names, name, digest, signal);
    if (!(await holds(earlier.path, earlier, signal))) {
      const edited = await digestFile(earlier.path, signal);
      await moveFile(earlier.path, await freePath(folder, names, names.spare(name), edited, signal));
    }
    return earlier.path;
  }

  async function save({ filename, size }: JobFile): Promise<SavedOutput> {
    const key = { service: owner.service, jobId, filename };
    const name = names.of(filename);
    const folder = await makeFolders(dir, name.folders);
    const earlier = records.savedIn(folder, key);
    if (earlier && earlier.size === size && (await holds(earlier.path, earlier, signal))) return earlier;

    const part = records.claimPart(folder, key);
    try {
      const digest = await fetchOutput({
        transport,
        records,
        filename,
        part,
        retry: { clock, signal, patience },
        address: () => clientFor(owner).downloadUrl(jobId, filename, signal),
        listedSize: size ?? null,
        onProgress: (done, total) => {
          tally.advance(filename, done, total);
        },
      });
      const path = await makeRoom(folder, name, digest, earlier);
      await moveFile(part.path, path);
      await syncFolder(folder);
      const saved = { filename, path, size: digest.size, sha256: digest.sha256 };
      records.addSaved(key, saved);
      records.forgetPart(part);
      return saved;
    } catch (error) {
      if (part.etag === null || isDiskFull(error)) {
        await removeFile(part.path).catch(() => undefined);
        records.forgetPart(part);
      } else records.releasePart(part);
      throw error;
    }
  }

  const outcome: DownloadOutcome = { dir, saved: [], named: [], failed: [] };
  async function finish(saved: SavedOutput): Promise<void> {
    if (copies) outcome.named.push(await copies.save(saved, signal));
    outcome.saved.push(saved);
    tally.finish(saved.filename, saved.size);
  }
  const noteFailure =
    (filename: string) =>
    (error: unknown): void => {
      signal.throwIfAborted();
      if (needsSignIn(error)) throw error;
      const failure = explain(error, filename, dir);
      log.warn('An output was not saved', { jobId, code: failure.code });
      outcome.failed.push(failure);
    };

  const lists: SavedOutput[] = [];
  await forEachAtOnce(wanted, PARALLEL_FILES, (output) =>
    save(output)
      .then(async (saved) => {
        options.onSaved?.(saved);
        if (copies && isChecksumList(saved)) lists.push(saved);
        else await finish(saved);
      })
      .catch(noteFailure(output.filename)),
  );
  // Checksum lists go last, since they describe the other files. The shortest goes first, as a longer one may list
  // it.
  for (const list of lists.sort((a, b) => a.size - b.size))
    await finish(list).catch(noteFailure(list.filename));

  const order = new Map(wanted.map(({ filename }, index) => [filename, index]));
  for (const list of [outcome.saved, outcome.named, outcome.failed]) {
    list.sort((a, b) => (order.get(a.filename) ?? 0) - (order.get(b.filename) ?? 0));
  }
  return outcome;
}

/** Throws when there is nothing to save. */
export function chooseOutputs(
  { id, outputs, job_status }: JobResults,
  filenames?: readonly string[],
): JobFile[] {
  const byName = new Map((outputs ?? []).map((output) => [output.filename, output]));
  if (byName.size === 0) {
    throw new Failure(
      'no-outputs',
      hasEnded(job_status)
        ? `Analysis ${id} ended with no results to download. Its web page may say why.`
        : `Analysis ${id} has no results yet. Try again when it has finished.`,
    );
  }
  return [...new Set(filenames ?? byName.keys())].map((filename) => {
    const output = byName.get(filename);
    if (output) return output;
    throw new Failure(
      'unknown-output',
      `Analysis ${id} has no result named "${filename}". Choose one from its list.`,
      'input',
    );
  });
}

function explain(error: unknown, filename: string, dir: string): DownloadOutcome['failed'][number] {
  if (error instanceof Failure) {
    const advice =
      error.code === 'storage-refused' ? " Try again later, or use the analysis's web page." : '';
    return { filename, code: error.code, message: `"${filename}" was not saved. ${error.message}${advice}` };
  }
  const [code, advice] = isDiskFull(error)
    ? ['disk-full', 'Free some space']
    : ['cannot-save', 'Put that right'];
  return {
    filename,
    code,
    message: `"${filename}" could not be saved in ${dir} because ${fileCause(error)}. ${advice}, or choose another folder.`,
  };
}

function isDiskFull(error: unknown): boolean {
  return ['ENOSPC', 'EDQUOT'].includes(systemCode(error) ?? '');
}
