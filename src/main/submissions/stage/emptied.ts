/** A sample of which host removal left nothing goes with neither files nor metadata row. */
import { firstFew } from '../../../shared/format';
import { Failure } from '../../support/errors';
import type { Tools } from '../ports';
import type { JobRequest } from '../../service/remote-name';

type Stores = Pick<Tools, 'store' | 'samples'>;

const MOST_NAMED = 8;

/** The request as it is posted, and how many samples that is. */
export function withoutEmptied(
  { store, samples }: Stores,
  id: string,
): { request: JobRequest; sampleCount: number } {
  const { recipe, sampleCount } = store.get(id);
  const request = store.request(id);
  const emptied = recipe?.host ? samples.emptied(id) : null;
  if (!emptied?.size) return { request, sampleCount };

  const { sent } = samples.manifest(id);
  const stems = new Set<unknown>(sent.map(({ stem }) => stem));
  const kept = new Set<unknown>(sent.filter((sample) => !emptied.has(sample.id)).map(({ stem }) => stem));
  const rows = request.user_provided_metadata;
  // Finds the column that names the sample by its values, since the profile may have renamed it. It follows the lab's
  // columns.
  const key = Object.keys(rows?.[0] ?? {}).findLast((name) => rows?.every((row) => stems.has(row[name])));
  return {
    request: { ...request, user_provided_metadata: rows?.filter((row) => kept.has(row[key ?? ''])) },
    sampleCount: kept.size,
  };
}

export function nothingLeft({ samples }: Stores, id: string): Failure {
  const names = samples.manifest(id).sent.map(({ name }) => name);
  return new Failure(
    'nothing-left',
    `No reads were left of ${firstFew(names, MOST_NAMED)} once the host’s were removed, so nothing was sent and no analysis was made. Check that the right host index was chosen, and cancel this if it was.`,
  );
}
