import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createJobs } from '../../../src/main/jobs/jobs';
import { openLedger } from '../../../src/main/ledger/ledger';
import { systemClock } from '../../../src/main/support/clock';
import { createLog } from '../../../src/main/support/log';
import { scratchDir } from '../../support/scratch';

export const OWNER = { service: 'service', userId: 'user-1', email: 'user-1@example.test' };

/** Jobs over a real ledger, with waits a hundredth as long. `sleeps` lists the waits asked for. */
export function openJobs({ client, transport }, home = scratchDir()) {
  const sleeps = [];
  const clock = {
    ...systemClock,
    sleep(ms, signal) {
      sleeps.push(ms);
      return systemClock.sleep(ms / 100, signal);
    },
  };
  const ledger = openLedger(join(home, 'ledger.sqlite'));
  const jobs = createJobs({
    ledger,
    clientFor: () => client,
    transport,
    clock,
    codesNames: () => false,
    log: createLog(join(home, 'log')),
  });
  const changes = [];
  jobs.changed.on(({ jobId, status }) => changes.push(`${jobId} ${status}`));
  onTestFinished(async () => {
    await jobs.close();
    ledger.close();
  });
  return { jobs, ledger, clock, home, changes, sleeps };
}
