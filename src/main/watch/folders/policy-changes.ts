import { TOO_OLD } from '../../../shared/settings';
import { logPolicy } from '../../records/policy-log';
import { messageOf } from '../../support/errors';
import type { WatchPorts } from '../ports';
import { restartFreedFolders } from './lifted-locks';
import { keepUsedPresets } from './presets';

type Ports = Pick<WatchPorts, 'ledger' | 'settings' | 'presets' | 'clock' | 'log'>;

/** Records the policy, now and whenever it changes, together with what the change does to a person's own folders. */
export function recordPolicyChanges({ ledger, settings: { policy }, presets, clock, log }: Ports): void {
  function record(): void {
    try {
      logPolicy(ledger, policy, (before) => {
        keepUsedPresets(ledger, presets, before.presets);
        restartFreedFolders(ledger, before.folders, policy.current.folders, clock.now());
      });
    } catch (error) {
      // The policy holds all the same, and the next start records it.
      log.error('The policy could not be recorded', { cause: messageOf(error) });
    }
  }
  // Being too old is recorded only when the engine starts its work, which makes it an alert.
  if (policy.failure()?.code !== TOO_OLD) record();
  policy.changed.on(record);
}
