/** What this computer provides: keychain, disk, ledger and folders. */
import { randomUUID } from 'node:crypto';
import { mkdir, opendir, rm, statfs, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { Check, CheckId } from '../../shared/diagnostics';
import { formatBytes } from '../../shared/format';
import { MEMORY_ONLY_NOTICE } from '../../shared/sign-in';
import { folderConfig } from '../../shared/watch';
import { osUser } from '../ledger/chain';
import { json } from '../ledger/columns';
import { openLedger, type Ledger } from '../ledger/ledger';
import { foldersOf } from '../settings/policy';
import { serviceKey } from '../settings/service-key';
import { fileCause } from '../support/errors';
import { isSamePath } from '../support/paths';
import { checkOf, codeOf, failed, passed, skipped, warning, type Finding } from './check';
import type { Tools } from './ports';

const LOW_SPACE_BYTES = 1_000_000_000;
const SHARE_ADVICE =
  'Connect its disk or share, or choose another folder. If it is there, ask IT to let this account';

const LEDGER_ADVICE: Partial<Record<string, string>> = {
  'ledger-damaged':
    'Do not delete it. Restore it from a backup, or see which analyses the service already has and move it aside.',
  'ledger-in-use': 'Stop the older Readlift that is using it, and check again.',
  'ledger-too-new': 'Install the newer Readlift that wrote it.',
};

const savedFolder = z.object({
  path: z.string(),
  service: z.string(),
  config: json(folderConfig),
  health: z.string().nullable(),
});

/** On a connection of its own, so that the file is checked afresh and no engine has to have opened it. */
export function withLedger<T>(path: string, read: (ledger: Ledger) => T): T {
  const ledger = openLedger(path);
  try {
    return read(ledger);
  } finally {
    ledger.close();
  }
}

export async function checkComputer(tools: Tools): Promise<Check[]> {
  const [keychain, disk] = await Promise.all([checkKeychain(tools), checkDisk(tools)]);
  return [checkOf('keychain', keychain), checkOf('disk', disk), ...(await checkLedgerAndFolders(tools))];
}

async function checkKeychain({ signInStorage, inTime }: Tools): Promise<Finding> {
  const storage = await inTime(signInStorage).catch(() => 'memory');
  if (storage === 'keychain') return passed('It can keep a sign-in.');
  if (storage === 'file') return passed('Not used: the sign-in is kept in the token file.');
  return warning(
    'no-keychain',
    MEMORY_ONLY_NOTICE,
    'Unlock the keychain, or ask IT to install one (on Linux, libsecret and GNOME Keyring). On a machine with no desktop, set READLIFT_TOKEN_FILE.',
  );
}

async function checkDisk(tools: Tools): Promise<Finding> {
  const { home, inTime } = tools;
  const advice = 'Free some space, or ask IT to let this account write there. It must be on a local disk.';
  // A folder that cannot be made fails the writing test, which explains it.
  await inTime(() => mkdir(home, { recursive: true, mode: 0o700 })).catch(() => undefined);
  return { ...(await checkWritable(tools, home, 'The data folder', advice)), subject: home };
}

async function checkWritable({ inTime }: Tools, dir: string, name: string, advice: string): Promise<Finding> {
  try {
    const free = await inTime(async () => {
      const probe = join(dir, `.readlift-doctor-${randomUUID()}`);
      await writeFile(probe, 'test', { flag: 'wx' }).finally(() => rm(probe, { force: true }));
      const { bavail, bsize } = await statfs(dir);
      return bavail * bsize;
    });
    return free < LOW_SPACE_BYTES
      ? warning('low-space', `${name} has only ${formatBytes(free)} free.`, 'Free some space on its disk.')
      : passed(`${name} is writable, with ${formatBytes(free)} free.`);
  } catch (error) {
    return failed(
      codeOf(error),
      `${name} cannot be written to.`,
      advice,
      `That is because ${fileCause(error)}.`,
    );
  }
}

async function checkReadable({ inTime }: Tools, dir: string): Promise<Finding> {
  try {
    await inTime(async () => {
      const entries = await opendir(dir);
      await entries.read().finally(() => entries.close());
    });
    return passed('It can be read.');
  } catch (error) {
    const cause = `That is because ${fileCause(error)}.`;
    return failed(codeOf(error), 'It cannot be read.', `${SHARE_ADVICE} read it.`, cause);
  }
}

async function checkResults(tools: Tools, dir: string): Promise<Finding> {
  const finding = await checkWritable(tools, dir, 'It', `${SHARE_ADVICE} write there.`);
  if (finding.code !== 'ENOENT') return finding;
  return warning(
    'ENOENT',
    'It is not there.',
    'Make it, or connect its disk or share, before results are due.',
  );
}

async function checkLedgerAndFolders(tools: Tools): Promise<Check[]> {
  const { service } = tools.settings.current();
  let folders: z.infer<typeof savedFolder>[];
  try {
    const query = `SELECT path, service, config, scan ->> 'health' AS health FROM folders WHERE saved ORDER BY rowid`;
    folders = withLedger(tools.ledgerPath, (ledger) => ledger.all(savedFolder, query));
  } catch (error) {
    const code = codeOf(error);
    const advice = LEDGER_ADVICE[code] ?? 'Put the data folder right, then run the checks again.';
    return [
      checkOf('ledger', failed(code, 'The ledger cannot be used, so nothing is sent.', advice, error)),
      checkOf('watched-folder', skipped('The ledger holds the list of them.')),
    ];
  }
  const inUse = folders.filter((folder) => !service || folder.service === serviceKey(service));
  // The ledger has a folder of the policy only once a process has watched or listed it.
  const coming = foldersOf(tools.settings.policy.current, osUser())
    .filter(({ path, policy }) => policy === 'locked' && !inUse.some((own) => isSamePath(own.path, path)))
    .map((entry) => ({ ...entry, health: null }));
  const checks = await Promise.all([...inUse, ...coming].flatMap((folder) => checkFolder(tools, folder)));
  return [checkOf('ledger', passed('It opens, and passes its integrity check.')), ...checks];
}

function checkFolder(
  tools: Tools,
  { path, config, health }: Omit<z.infer<typeof savedFolder>, 'service'>,
): Promise<Check>[] {
  const { sheetsDir, resultsDir } = config;
  const about = async (id: CheckId, subject: string, finding: Promise<Finding>): Promise<Check> =>
    checkOf(id, { ...(await finding), subject });
  // An unmounted share is an empty folder that can be read; only the watcher knows what it held.
  const watched = checkReadable(tools, path).then((finding) =>
    finding.status === 'passed' && health === 'lost'
      ? warning(
          'folder-lost',
          'It can be read, but its last scan found it lost.',
          'Check that its share is connected.',
        )
      : finding,
  );
  return [
    about('watched-folder', path, watched),
    ...(sheetsDir ? [about('sheets-folder', sheetsDir, checkReadable(tools, sheetsDir))] : []),
    ...(resultsDir ? [about('results-folder', resultsDir, checkResults(tools, resultsDir))] : []),
  ];
}
