import type { SignInStorage } from '../../shared/sign-in';
import type { Auth } from '../auth/auth';
import type { Network } from '../http/network';
import type { Transport } from '../http/transport';
import type { LabFolder } from '../lab-folder/lab-folder';
import type { HostIndexes } from '../privacy/indexes/host-indexes';
import type { ClientFor } from '../service/client';
import type { Settings } from '../settings/settings';
import type { Clock } from '../support/clock';
import type { InTime } from './check';

export type DiagnosticsPorts = {
  home: string;
  ledgerPath: string;
  logPath: string;
  settings: Settings;
  auth: Auth;
  clientFor: ClientFor;
  transport: Transport;
  network: Pick<Network, 'describe'>;
  hostIndexes: HostIndexes;
  labFolder: LabFolder;
  clock: Clock;
  /** Tries the keychain afresh. */
  signInStorage: () => Promise<SignInStorage>;
};

export type Tools = DiagnosticsPorts & { inTime: InTime };
