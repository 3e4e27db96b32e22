/** Finds a submission among the service's jobs, which is all that stands in for an idempotency key. */
import type { Job, JobFile } from '../../../shared/service/responses';
import { RequestFailure } from '../../http/transport';
import type { Work } from '../ports';

/** `unknown` is a job that does not show its inputs yet. */
type Likeness = 'same' | 'different' | 'unknown';

/** Jobs with exactly this name: the service's filter also matches parts of names. */
export async function listNamesakes({ client, store, id, signal }: Work): Promise<Job[]> {
  const name = store.request(id).user_provided_name ?? undefined;
  const jobs = await client.allJobs({ user_provided_name: name }, signal);
  return jobs.filter((job) => job.user_provided_name?.normalize() === name?.normalize());
}

/** Sorts the jobs that no submission has claimed by whether they hold this submission's files. */
export async function compareUnclaimed(
  work: Work,
  jobs: readonly Job[],
): Promise<Record<Likeness, string[]>> {
  const { client, store, transfer, id, signal } = work;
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
    sorted[likeness(inputs, transfer.store.of(id))].push(job.id);
  }
  return sorted;
}

function likeness(
  inputs: readonly JobFile[],
  uploads: readonly { remoteName: string; size: number }[],
): Likeness {
  if (inputs.length === 0) return 'unknown';
  const sizes = new Map(
    inputs.map(({ filename, size }) => [filename.slice(filename.lastIndexOf('/') + 1), size]),
  );
  const isInput = ({ remoteName, size }: (typeof uploads)[number]): boolean =>
    sizes.has(remoteName) && (sizes.get(remoteName) ?? size) === size;
  return inputs.length === uploads.length && uploads.every(isInput) ? 'same' : 'different';
}
