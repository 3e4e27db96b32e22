import { hasEnded } from '../../shared/service/enums';
import type { JobResults } from '../../shared/service/responses';
import { RequestFailure } from '../http/transport';
import { pollDelayMs } from './poller';

/** A job that was only just made may not be readable yet. */
const APPEAR_WITHIN_MS = 5 * 60_000;
/** A job's outputs may be listed a little after its success. */
const OUTPUTS_WITHIN_MS = 2 * 60_000;

type Polling = {
  fetch: () => Promise<JobResults>;
  sleep: (ms: number) => Promise<void>;
  /** Whether it was submitted from here, and so exists even if the service does not find it yet. */
  isOurs: () => boolean;
  forOutputs: boolean;
};

/** Asks after one job, less often the longer its status stays the same. */
export async function pollUntilEnded({ fetch, sleep, isOurs, forOutputs }: Polling): Promise<JobResults> {
  let missingForMs = 0;
  let unlistedForMs = 0;
  let status: string | undefined;
  for (let quietRounds = 0; ; quietRounds++) {
    try {
      const results = await fetch();
      if (results.job_status !== status) quietRounds = 0;
      status = results.job_status;
      if (hasEnded(status)) {
        const isUnlisted = forOutputs && status === 'success' && !results.outputs?.length;
        if (!isUnlisted || unlistedForMs > OUTPUTS_WITHIN_MS) return results;
        unlistedForMs += pollDelayMs(quietRounds);
      }
    } catch (error) {
      const isMissing = error instanceof RequestFailure && error.facts.status === 404;
      if (!isMissing || !isOurs() || missingForMs > APPEAR_WITHIN_MS) throw error;
      missingForMs += pollDelayMs(quietRounds);
    }
    await sleep(pollDelayMs(quietRounds));
  }
}
