import type { Transport } from '../../http/transport';
import type { Ledger } from '../../ledger/ledger';
import type { Submissions } from '../../submissions/submissions';
import type { Clock } from '../../support/clock';
import type { Log } from '../../support/log';
import type { Folders } from '../../watch/folders/folders';
import type { Notices } from '../notices';

export type RemotePorts = {
  ledger: Ledger;
  transport: Transport;
  clock: Clock;
  log: Log;
  submissions: Pick<Submissions, 'get'>;
  folders: Pick<Folders, 'changed' | 'isWatchingWell'>;
  notices: Pick<Notices, 'changed' | 'unrecorded' | 'catchUp' | 'nudge' | 'lowDisks'>;
};
