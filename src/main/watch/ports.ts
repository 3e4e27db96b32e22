import type { Account } from '../account/account';
import type { Auth } from '../auth/auth';
import type { Drafts } from '../intake/drafts/drafts';
import type { Presets } from '../presets/presets';
import type { Claims } from '../lab-folder/claims';
import type { LabFolder } from '../lab-folder/lab-folder';
import type { Ledger } from '../ledger/ledger';
import type { Checker } from '../reads/checker';
import type { SampleStore } from '../samples/store';
import type { Settings } from '../settings/settings';
import type { Submissions } from '../submissions/submissions';
import type { Clock } from '../support/clock';
import type { Emitter } from '../support/emitter';
import type { Log } from '../support/log';
import type { Deliveries } from '../results/deliveries';
import type { FolderPresets } from './folders/presets';
import type { FolderStore } from './folders/store';
import type { RulesInForce } from './runs/rules';
import type { RunStore } from './runs/store';
import type { WithheldRuns } from './runs/withheld';

export type WatchPorts = {
  ledger: Ledger;
  labFolder: LabFolder;
  settings: Settings;
  auth: Auth;
  account: Account;
  checker: Checker;
  drafts: Drafts;
  presets: Presets;
  submissions: Submissions;
  deliveries: Deliveries;
  clock: Clock;
  log: Log;
};

export type WatchTools = WatchPorts & {
  folders: FolderStore;
  configs: FolderPresets;
  runs: RunStore;
  samples: SampleStore;
  withheld: WithheldRuns;
  rules: RulesInForce;
  claims: Claims;
  /** How long a silent workstation keeps its claim. */
  takeover: { ms: number };
  changed: Emitter;
};
