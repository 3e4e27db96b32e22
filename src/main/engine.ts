/** Builds the engine from its ports. The window and the command line are both shells over this. */
import { join } from 'node:path';
import type { SettingsPatch } from '../shared/settings';
import { createAccount, type Account } from './account/account';
import { sendingAccount } from './account/sending-account';
import { createAuth, type Auth } from './auth/auth';
import { createDiagnostics, type Diagnostics } from './diagnostics/diagnostics';
import { Network, type Chromium } from './http/network';
import type { Transport } from './http/transport';
import { Drafts } from './intake/drafts/drafts';
import { Codes } from './privacy/codes';
import { createForesight } from './privacy/foresight';
import { HostIndexes } from './privacy/indexes/host-indexes';
import { LabKey } from './privacy/lab-key';
import { StagedFiles, type StagingLimits } from './privacy/staged-files';
import type { PlanContext } from './intake/plan/plan';
import { LabNews } from './overview/lab/lab-news';
import { Overview } from './overview/overview';
import { Presets } from './presets/presets';
import { createJobs, type Jobs } from './jobs/jobs';
import type { Launch } from './lab-folder/access/launch';
import { LabFolder } from './lab-folder/lab-folder';
import { openLedger, type Ledger } from './ledger/ledger';
import { createPreparer, type Preparer } from './privacy/prepare/preparer';
import { createChecker } from './reads/checker';
import { Hasher } from './reads/hasher';
import { Audit } from './records/audit';
import { LabJournal } from './records/lab-journal';
import { hadPolicy, logIfTooOld } from './records/policy-log';
import { Records } from './records/records';
import { ProxyPassword } from './secrets/proxy-password';
import { openSecrets, type Keychain } from './secrets/secrets';
import { createClient, type ClientFor } from './service/client';
import { policyPlaces, type PolicyPlaces } from './settings/policy-file';
import { baseUrlOf } from './settings/service-key';
import { openSettings, type Settings } from './settings/settings';
import type { OpenSettingsFile } from './settings/settings-file';
import { Submissions } from './submissions/submissions';
import type { Planner } from './submissions/watched';
import { Chore } from './support/chore';
import { systemClock, type Clock } from './support/clock';
import type { Emitter } from './support/emitter';
import type { Failure } from './support/errors';
import { createLog, type Log } from './support/log';
import { setSharePatience } from './support/shares/guard';
import { Pool } from './transfer/pool';
import { UploadStore } from './transfer/upload-store';
import { Deliveries } from './results/deliveries';
import { codesNames } from './watch/folders/coded-names';
import { recordPolicyChanges } from './watch/folders/policy-changes';
import { foldersUsing } from './watch/folders/presets';
import { Folders } from './watch/folders/folders';
import { Reports } from './overview/report';
import { Notices } from './notices/notices';
import { RemoteAlerts } from './notices/remote/remote-alerts';

const SETTINGS_REFRESH_MS = 5000;
const FORMAT_CHECK_MS = 5000;

export type EnginePorts = {
  home: string;
  env: NodeJS.ProcessEnv;
  flags?: SettingsPatch;
  keychain?: Keychain;
  clock?: Clock;
  chromium?: Chromium;
  /** In place of the machine's own. */
  policyPlaces?: PolicyPlaces;
  /** In place of the data folder's own. */
  ledger?: Ledger;
  stagingLimits?: Partial<StagingLimits>;
  freeMemory?: () => number;
  labFolderDeadlineMs?: number;
  /** How the lab folder's process is started, if not with Node. */
  launch?: Launch;
  isPractice?: boolean;
  openSettingsFile: OpenSettingsFile;
  workerPath: string;
};

export type Engine = {
  home: string;
  log: Log;
  settings: Settings;
  network: Network;
  transport: Transport;
  auth: Auth;
  account: Account;
  jobs: Jobs;
  drafts: Drafts;
  preparer: Preparer;
  presets: Presets;
  codes: Codes;
  hostIndexes: HostIndexes;
  labFolder: LabFolder;
  labKey: LabKey;
  labNews: LabNews;
  audit: Audit;
  submissions: Submissions;
  folders: Folders;
  deliveries: Deliveries;
  notices: Notices;
  remoteAlerts: RemoteAlerts;
  overview: Overview;
  records: Records;
  reports: Reports;
  diagnostics: Diagnostics;
  /** Why it sends nothing, while that lasts. */
  failure(): Failure | null;
  /** A newer release has taken the ledger over, and this engine has stopped for good. */
  outdated: Emitter<Failure>;
  /** For a shell that keeps running: from now on it does all the work that no other process is doing. */
  start(program: string): void;
  close(): Promise<void>;
};

export async function openEngine(ports: EnginePorts): Promise<Engine> {
  const { home, env, flags, keychain, clock = systemClock } = ports;
  const logPath = join(home, 'logs', 'readlift.log');
  const ledgerPath = join(home, 'ledger.sqlite');
  const log = createLog(logPath);
  const settings = await openSettings({
    home,
    env,
    flags,
    policyPlaces: ports.policyPlaces ?? policyPlaces(env),
    openFile: ports.openSettingsFile,
    record(change) {
      ledger.durably(() => {
        ledger.record({ type: 'setting-changed', data: change });
      });
    },
  });
  const ledger = ports.ledger ?? openLedger(ledgerPath);
  if (hadPolicy(ledger)) await settings.policy.awaitFile(clock);
  const refreshing = setInterval(() => void settings.refresh(), SETTINGS_REFRESH_MS).unref();
  const formatCheck = new Chore(
    { name: 'Reading the ledger', everyMs: FORMAT_CHECK_MS, log },
    () => void ledger.failure(),
  );
  const labFolder = new LabFolder(
    {
      ledger,
      settings,
      clock,
      log,
      workerPath: ports.workerPath,
      deadlineMs: ports.labFolderDeadlineMs,
      launch: ports.launch,
      isPractice: ports.isPractice,
    },
    home,
  );
  setSharePatience(() => settings.current().stallSeconds);
  const password = new ProxyPassword(home, settings, keychain);
  const network = new Network({ settings, env, password, clock, chromium: ports.chromium });
  const transport: Transport = network;

  const auth = createAuth({
    settings,
    transport,
    clock,
    log,
    secrets: openSecrets({ home, env, keychain, clock }),
    identify(token, signal) {
      const tokens = { accessToken: () => Promise.resolve(token), rejected: () => undefined };
      return createClient({ baseUrl: settings.service().baseUrl, transport, tokens }).me(signal);
    },
    justSignedOut: () => ledger.justSignedOut(),
    record: (type, data, user) => {
      ledger.record({ type, user, data });
    },
  });
  const clientFor: ClientFor = (owner) =>
    createClient({ baseUrl: baseUrlOf(owner.service), transport, tokens: auth.tokensFor(owner) });
  const account = createAccount({ ledger, clientFor, clock });
  const jobs = createJobs({
    ledger,
    clientFor,
    transport: network.transfers,
    clock,
    log,
    codesNames: () => codesNames({ ledger, settings, presets, codes }),
  });

  const hostIndexes = new HostIndexes(
    { ledger, transport: network.transfers, clock, workerPath: ports.workerPath },
    home,
  );
  const checker = createChecker(ports.workerPath);
  const preparer = createPreparer(ports.workerPath, { freeMemory: ports.freeMemory });
  const codes = new Codes(ledger);
  const labKey = new LabKey({ ledger, codes, labFolder, clock });
  const privacy = (): PlanContext['privacy'] => ({
    keyId: labKey.id(),
    makeKey: () => labKey.make(),
    codeOf: (...args) => codes.codeOf(...args),
    hosts: hostIndexes.list(),
    recipeOf: (id) => submissions.recipeOf(id),
    optionsOfFolder: (path) => folders.optionsOf(path),
  });
  const drafts: Drafts = new Drafts({
    ledger,
    checker,
    settings,
    account: (runId) => sendingAccount({ auth, account, folders }, runId),
    foresight: { privacy, labKey, ...createForesight(preparer, codes, hostIndexes) },
  });
  const hasher = new Hasher(ports.workerPath);
  const transfer = {
    store: new UploadStore(ledger),
    pool: new Pool(clock),
    hasher,
    transport: network.transfers,
    clock,
  };
  const planner: Planner = {
    isCurrent: (id) => folders.planner.isCurrent(id),
    holdsClaim: (id) => folders.planner.holdsClaim(id),
    approveDraft: (id, version) => folders.planner.approveDraft(id, version),
    approved: (id) => {
      folders.planner.approved(id);
    },
  };
  const wantResults = (id: string, dir: string): void => {
    deliveries.want(id, dir);
  };
  const submissions: Submissions = new Submissions(
    {
      ledger,
      labFolder,
      settings,
      auth,
      account,
      jobs,
      drafts,
      clientFor,
      checker,
      codes,
      hostIndexes,
      preparer,
      staged: new StagedFiles(home, ports.stagingLimits),
      transfer,
      log,
      planner,
      wantResults,
    },
    home,
  );

  const deliveries = new Deliveries({ ledger, jobs, clock, log }, home);
  const presets = new Presets(ledger, settings.policy, (name) => foldersUsing(ledger, name));
  recordPolicyChanges({ ledger, settings, presets, clock, log });
  const folders: Folders = new Folders(
    {
      ledger,
      labFolder,
      settings,
      auth,
      account,
      checker,
      drafts,
      presets,
      submissions,
      deliveries,
      clock,
      log,
    },
    home,
  );
  const notices = new Notices(
    { ledger, settings, auth, account, submissions, folders, jobs, clock, log },
    home,
  );

  const remoteAlerts = new RemoteAlerts(
    { ledger, transport, submissions, folders, notices, clock, log },
    home,
  );

  const failure = (): Failure | null => ledger.failure() ?? settings.policy.failure();
  const journal = new LabJournal(ledger, labFolder);
  const labNews = new LabNews({ ledger, labFolder, labKey, journal, policy: settings.policy, clock, log });
  const overview = new Overview({
    ledger,
    labNews,
    remoteAlerts,
    clock,
    auth,
    submissions,
    folders,
    deliveries,
    notices,
    settings,
    failure,
  });

  const refreshJobs: Jobs['refresh'] = (...args) => jobs.refresh(...args);
  const records = new Records({ ledger, settings, clock, log, refreshJobs });

  nudgeOnChange(notices, [submissions, folders, deliveries, settings.policy]);
  nudgeOnChange(labNews, [submissions, jobs]);
  nudgeOnChange(records.copies, [settings, jobs, deliveries]);
  submissions.changed.on(() => {
    records.copies.nudgeIfSubmitted();
  });

  const signInStorage = () => openSecrets({ home, env, keychain, clock }).storage();
  const diagnostics = createDiagnostics({
    home,
    ledgerPath,
    logPath,
    settings,
    auth,
    clientFor,
    transport,
    network,
    clock,
    hostIndexes,
    labFolder,
    signInStorage,
  });

  function start(program: string): void {
    formatCheck.start();
    labFolder.heartbeats.start();
    submissions.work();
    jobs.startPolling();
    notices.start();
    remoteAlerts.start();
    overview.start();
    labNews.start();
    deliveries.start();
    records.copies.start();
    folders.watchWhenFree(program);
    logIfTooOld(ledger, settings.policy);
  }

  async function stopWork(): Promise<void> {
    drafts.close();
    labFolder.windDown();
    await Promise.all([
      folders.close(),
      deliveries.close(),
      notices.close(),
      remoteAlerts.close(),
      records.copies.close(),
      labNews.close(),
    ]);
    await Promise.all([submissions.close(), jobs.close(), formatCheck.stop(), hostIndexes.close()]);
    await labFolder.close();
  }
  // Stopping frees the locks for the newer release.
  ledger.outdated.on(({ code }) => {
    log.error('A newer Readlift has upgraded the ledger, so work stops', { code });
    setImmediate(() => void stopWork());
  });

  async function close(): Promise<void> {
    clearInterval(refreshing);
    await stopWork();
    await Promise.all([auth.close(), hasher.close(), checker.close(), preparer.close()]);
    transport.close();
    ledger.close();
  }
  return {
    home,
    log,
    settings,
    network,
    transport,
    auth,
    account,
    jobs,
    drafts,
    presets,
    codes,
    hostIndexes,
    labFolder,
    labKey,
    labNews,
    preparer,
    audit: new Audit(ledger),
    submissions,
    folders,
    deliveries,
    notices,
    remoteAlerts,
    overview,
    records,
    reports: new Reports({ ledger, auth, account, records, clock }),
    diagnostics,
    failure,
    outdated: ledger.outdated,
    start,
    close,
  };
}

function nudgeOnChange(
  follower: { nudge(): void },
  sources: { changed: { on(listener: () => void): unknown } }[],
): void {
  for (const { changed } of sources) {
    changed.on(() => {
      follower.nudge();
    });
  }
}
