/** Finds a submission among the service's jobs, which is all that stands in for an idempotency key. */
import type { Job, JobFile } from '../../../shared/service/responses';
import { RequestFailure } from '../../http/transport';
import { safeStem } from '../../intake/plan/remote-names';
import { sumOf } from '../../support/collections';
import { isEmptied } from '../../transfer/upload-store';
import type { Tools, Work } from '../ports';

type Asker = Tools & Pick<Work, 'id' | 'client' | 'signal'>;
/** `unknown` is a job that does not show its inputs yet. */
type Likeness = 'same' | 'different' | 'unknown';
/** `size` is null where it cannot be known. */
type Expected = { name: string; size: number | null };

const hasName = (job: Job, name: string | null | undefined): boolean =>
  job.user_provided_name?.normalize() === name?.normalize();

/** Jobs with exactly the name that it is posted under: the service's filter also matches parts of names. */
export async function listNamesakes({ client, store, id, signal }: Asker): Promise<Job[]> {
  const name = store.request(id).user_provided_name ?? undefined;
  const jobs = await client.allJobs({ user_provided_name: name }, signal);
  return jobs.filter((job) => hasName(job, name));
}

/**
 * Also the `others`, which have its name under another key or uncoded. Where names have ever been coded, the whole
 * list is compared here, since a query would tell the service the name.
 */
export async function listUnderAnyName(work: Asker): Promise<{ own: Job[]; others: Job[] }> {
  const { client, store, codes, id, signal } = work;
  if (codes.keyIds().length === 0) return { own: await listNamesakes(work), others: [] };
  const jobs = await client.allJobs({}, signal);
  const sentName = store.request(id).user_provided_name;
  const names = namingsOf(work).map(({ name }) => name);
  return {
    own: jobs.filter((job) => hasName(job, sentName)),
    others: jobs.filter((job) => !hasName(job, sentName) && names.some((name) => hasName(job, name))),
  };
}

function namingsOf({ store, codes, id }: Asker): { keyId: string | null; name: string }[] {
  const { name } = store.get(id);
  const coded = codes.keyIds().map((keyId) => ({ keyId, name: codes.codeOf(keyId, 'analysis', name) }));
  return [{ keyId: null, name }, ...coded];
}

/** Sorts the jobs that no submission has claimed by whether they hold this submission's files, as it sends them. */
export function compareUnclaimed(work: Asker, jobs: readonly Job[]): Promise<Record<Likeness, string[]>> {
  return sortUnclaimed(work, jobs, (_, inputs) => areInputs(asSent(work), inputs));
}

/** Sorts the jobs that no submission has claimed by whether they may hold its reads, however those were prepared. */
export function withSameReads(work: Asker, jobs: readonly Job[]): Promise<Record<Likeness, string[]>> {
  const namings = namingsOf(work);
  return sortUnclaimed(work, jobs, (job, inputs) => {
    const keyId = namings.find(({ name }) => hasName(job, name))?.keyId ?? null;
    const bare = inputs.map((input) => ({ ...input, filename: input.filename.replace(/\.[^/]*$/, '') }));
    return (
      areInputs(asSent(work), inputs) || asPreparedOtherwise(work, keyId).some((set) => areInputs(set, bare))
    );
  });
}

function asSent({ transfer, id }: Asker): Expected[] {
  const sent = transfer.store.of(id).filter((upload) => !isEmptied(upload));
  return sent.map(({ remoteName, size }) => ({ name: remoteName, size }));
}

/**
 * The names that the submission's files would have under `keyId` (null for uncoded), without extensions. There are
 * two lists: every file, and only those that host removal did not empty.
 */
function asPreparedOtherwise(
  { store, transfer, samples, codes, id }: Asker,
  keyId: string | null,
): Expected[][] {
  const { recipe } = store.get(id);
  if (!recipe && keyId === null) return [];
  const stems = new Map(samples.manifest(id).sent.map((sample) => [sample.id, sample.stem]));
  const files = transfer.store.withSources(id).map((upload) => {
    const { remoteName, sample, sampleId, sources } = upload;
    const stem = stems.get(sampleId) ?? '';
    const then =
      keyId === (recipe?.keyId ?? null)
        ? stem
        : keyId === null
          ? safeStem(sample)
          : codes.codeOf(keyId, 'sample', sample);
    return {
      name: then + remoteName.slice(stem.length).replace(/\..*/, ''),
      // The size is known only for a file that would have been sent unprepared.
      size: keyId === null && !recipe?.host ? sumOf(sources, ({ size }) => size) : null,
      isEmptied: isEmptied(upload),
    };
  });
  return [files, files.filter((file) => !file.isEmptied)];
}

async function sortUnclaimed(
  { client, store, id, signal }: Asker,
  jobs: readonly Job[],
  isSame: (job: Job, inputs: readonly JobFile[]) => boolean,
): Promise<Record<Likeness, string[]>> {
  const { service } = store.get(id).owner;
  const sorted: Record<Likeness, string[]> = { same: [], different: [], unknown: [] };
  for (const job of jobs) {
    if (store.isBound(service, job.id)) continue;
    const inputs = await client.jobResults(job.id, signal).then(
      (results) => results.inputs,
      (error: unknown) => {
        if (error instanceof RequestFailure && error.facts.retry === 'fatal') return [];
        throw error;
      },
    );
    sorted[inputs.length === 0 ? 'unknown' : isSame(job, inputs) ? 'same' : 'different'].push(job.id);
  }
  return sorted;
}

function areInputs(expected: readonly Expected[], inputs: readonly JobFile[]): boolean {
  const sizes = new Map(
    inputs.map(({ filename, size }) => [filename.slice(filename.lastIndexOf('/') + 1), size]),
  );
  const isInput = ({ name, size }: Expected): boolean =>
    sizes.has(name) && (size === null || (sizes.get(name) ?? size) === size);
  return inputs.length === expected.length && expected.every(isInput);
}
