import type { LowDisk, Overdue } from '../../shared/notice';
import type { Auth } from '../auth/auth';
import type { Ledger } from '../ledger/ledger';
import type { Deliveries } from '../results/deliveries';
import type { Settings } from '../settings/settings';
import type { Submissions } from '../submissions/submissions';
import type { Clock } from '../support/clock';
import type { Failure } from '../support/errors';
import type { Folders } from '../watch/folders/folders';
import type { LabNews } from './lab/lab-news';

export type OverviewPorts = {
  ledger: Ledger;
  clock: Clock;
  auth: Pick<Auth, 'current' | 'expectedEnd'>;
  submissions: Pick<Submissions, 'get'>;
  folders: Pick<Folders, 'run'>;
  deliveries: Pick<Deliveries, 'stateOf'>;
  notices: { overdue(): Overdue[]; lowDisks(): Promise<LowDisk[]> };
  remoteAlerts: { view(): { failure: string | null } };
  labNews: Pick<LabNews, 'condition' | 'workstations'>;
  settings: Pick<Settings, 'current'>;
  failure: () => Failure | null;
};
