import { shell } from 'electron';
import { Codebook, nameWithCode } from '../../../shared/codebook';
import type { DownloadOutcome } from '../../../shared/jobs';
import type { Preview } from '../../../shared/preview';
import { entryAt } from '../../jobs/local-files';
import { namedDocument } from '../../jobs/named/rewrite';
import { Failure } from '../../support/errors';
import { openInBrowser } from '../browser';
import { pickSaveFolder } from '../pickers';
import { showDocument } from '../preview-window';
import type { Context } from './context';
import type { HandlersOf } from './dispatch';

export function jobHandlers({ workspaces, window, push }: Context): HandlersOf<'jobs'> {
  const downloads = new Map<string, AbortController>();
  let previewing = new AbortController();

  async function signedIn() {
    const { auth, jobs } = workspaces.engine();
    return { jobs, owner: await auth.requireOwner() };
  }

  async function results(id: string) {
    const { jobs, owner } = await signedIn();
    return jobs.results(owner, id, { orSaved: true });
  }

  async function download(
    jobId: string,
    filenames: string[] | undefined,
    signal: AbortSignal,
  ): Promise<DownloadOutcome | null> {
    const { deliveries } = workspaces.engine();
    const { jobs, owner } = await signedIn();
    const folder = await pickSaveFolder(window, workspaces.preferences);
    if (folder === null) return null;
    const { results: job } = await jobs.results(owner, jobId, { signal });
    const soFar: DownloadOutcome = { dir: folder, saved: [], named: [], failed: [], cancelled: true };
    try {
      return await deliveries.saveNow(owner, job, {
        parent: folder,
        filenames,
        signal,
        onFolder: (dir) => (soFar.dir = dir),
        onSaved: (output) => soFar.saved.push(output),
        onProgress(progress) {
          push('download', { jobId, ...progress });
        },
      });
    } catch (error) {
      if (signal.aborted) return soFar;
      throw error;
    }
  }

  async function preview(jobId: string, filename: string, signal: AbortSignal): Promise<Preview> {
    const { jobs, owner } = await signedIn();
    const found = await jobs.preview(owner, jobId, filename, { signal });
    if (found.kind !== 'document') return found;
    const { results: job, codes } = await jobs.results(owner, jobId, { signal, orSaved: true });
    const warning = job.job_status === 'marked_in_error' ? 'MARKED IN ERROR: ' : '';
    const codebook = new Codebook(codes);
    const bytes = codes.length > 0 ? await namedDocument(found.bytes, codebook) : found.bytes;
    showDocument(window, `${warning}${codebook.beside(filename)} · ${nameWithCode(job) ?? jobId}`, {
      ...found,
      bytes,
    });
    return { kind: 'opened', hasScripts: /<script/i.test(found.bytes.toString('latin1')) };
  }

  return {
    async 'jobs:preview'({ id, filename }) {
      previewing.abort();
      const { signal } = (previewing = new AbortController());
      try {
        return await preview(id, filename, signal);
      } catch (error) {
        if (signal.aborted) return null;
        throw error;
      }
    },
    async 'jobs:list'(request) {
      const { jobs, owner } = await signedIn();
      return jobs.scan(owner, request, { orSaved: true });
    },
    'jobs:results': ({ id }) => results(id),
    async 'jobs:download'({ id, filenames }) {
      if (downloads.has(id)) {
        throw new Failure(
          'download-under-way',
          'This analysis is being downloaded already. Wait for that to finish.',
          'busy',
        );
      }
      const stop = new AbortController();
      downloads.set(id, stop);
      try {
        return await download(id, filenames, stop.signal);
      } catch (error) {
        if (stop.signal.aborted) return null;
        throw error;
      } finally {
        downloads.delete(id);
      }
    },
    'jobs:cancel-download'({ id }) {
      downloads.get(id)?.abort();
    },
    async 'jobs:show-download'({ id, filename }) {
      const { saved } = await results(id);
      const newest = saved.find((output) => filename === undefined || output.filename === filename);
      if (!newest)
        throw new Failure(
          'not-downloaded',
          'Nothing of this analysis is on this computer. Download it first.',
        );
      if (!(await entryAt(newest.path).catch(() => null)))
        throw new Failure(
          'download-gone',
          `${newest.path} is no longer there. Connect its share, or download it again.`,
        );
      shell.showItemInFolder(newest.path);
    },
    async 'jobs:open-results'({ id }) {
      const { jobs, owner } = await signedIn();
      const url =
        jobs.resultsUrl(owner, id) ??
        (await jobs.refresh(owner, [id])).find((job) => job.id === id)?.results_url;
      if (!url)
        throw new Failure(
          'no-results-page',
          'The service has no page for this analysis yet. Try again later.',
        );
      await openInBrowser(url);
    },
  };
}
