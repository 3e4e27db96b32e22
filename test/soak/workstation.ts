/** A signed-in workstation that runs the built command line, one process at a time. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { openEngine, type Engine } from '../../src/main/engine';
import { openConfFile } from '../../src/main/settings/settings-file';
import { PRACTICE_HOST, writeHostGenome } from '../../src/practice/made-up-host';
import { cliPath, workerPath } from '../support/built';
import { cliEnv } from '../support/cli';
import type { Seen } from '../support/faults';
import { completeSignIn } from '../support/sign-in';
import { filesUnder } from '../support/staging';
import type { Site } from './site';

const WATCH = '--sample-type stool --quiet-seconds 0.3 --rescan-seconds 1 --takeover-seconds 2 --json';
/** More than any workstation's clock is wrong by. */
const WEEK_MS = 7 * 86_400_000;
const PRELOAD = new URL('preload.js', import.meta.url).href;

export const watchArgs = (reads: string) => ['watch', reads, ...WATCH.split(' ')];

export type Workstation = Awaited<ReturnType<typeof addWorkstation>>;
type Options = {
  user?: string;
  /** It is one of several, with its own mounts of the reads and the lab folder. */
  shares?: boolean;
  skewMs?: number;
  hasHostIndex?: boolean;
  stallSeconds?: number;
  settleSeconds?: number;
};

function startProcess(args: string[], env: Record<string, string>, inGroup: boolean) {
  const child = spawn(process.execPath, [cliPath(), ...args], {
    // Nothing here speaks TLS, and reading a bundle of certificates slows every start.
    env: cliEnv({ ...env, NODE_EXTRA_CA_CERTS: undefined }),
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: inGroup,
    // A command that hangs is stopped with a signal that no schedule expects.
    ...(args[0] !== 'watch' && { timeout: 150_000, killSignal: 'SIGABRT' }),
  });
  const said = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'])
    child[name].setEncoding('utf8').on('data', (chunk: string) => (said[name] += chunk));
  const ended = once(child, 'close').then(([code, signal]) => ({ code, signal, ...said }));
  let isKilled = false;
  const isAlive = () => !isKilled && child.exitCode === null && child.signalCode === null;
  /** To its whole group, as when the computer stops: the lab folder's calls are made by a child. */
  const signal = (name: NodeJS.Signals) =>
    void (isAlive() && (inGroup ? process.kill(-Number(child.pid), name) : child.kill(name)));
  return {
    command: args[0],
    said,
    ended,
    isAlive,
    signal,
    hasCrashed: () => !isKilled && !isAlive(),
    async kill() {
      const wasAlive = isAlive();
      signal('SIGKILL');
      isKilled ||= wasAlive;
      await ended;
    },
  };
}

export async function addWorkstation(site: Site, options: Options) {
  const { user, shares = false, skewMs = 0, stallSeconds = 60, settleSeconds = 1 } = options;
  const number = site.stations.length;
  const name = `workstation ${number}`;
  const [home, token, share, mount, bare] = ['home', 'token.json', 'share', 'lab', 'bare'].map((own) =>
    join(site.dir, name, own),
  );
  mkdirSync(bare, { recursive: true });
  const { authUrl, clientId, redirectUri } = site.service.profile;
  const env = {
    READLIFT_BASE_URL: site.api.url,
    READLIFT_AUTH_URL: authUrl,
    READLIFT_CLIENT_ID: clientId,
    READLIFT_REDIRECT_URI: redirectUri,
    READLIFT_HOME: home,
    READLIFT_TOKEN_FILE: token,
    READLIFT_STALL_SECONDS: String(stallSeconds),
    READLIFT_SETTLE_SECONDS: String(settleSeconds),
  };
  const sharing = {
    READLIFT_LAB_FOLDER: mount,
    NODE_OPTIONS: `--import ${PRELOAD}`,
    CLOCK_SKEW_MS: String(skewMs),
    WORKSTATION_TAG: name,
  };

  /** For what a person does or looks at. This engine is never started, so it sends no reads. */
  async function withEngine<T>(use: (engine: Engine) => T | Promise<T>): Promise<T> {
    const engine = await openEngine({ home, env, openSettingsFile: openConfFile, workerPath: workerPath() });
    try {
      return await use(engine);
    } finally {
      await engine.close();
    }
  }
  await withEngine(async ({ auth, hostIndexes }) => {
    const attempt = await auth.beginSignIn();
    await completeSignIn(attempt.url, { user });
    await attempt.done;
    if (options.hasHostIndex) await hostIndexes.add(PRACTICE_HOST, await writeHostGenome(site.dir));
  });

  const point = (target: string) => {
    symlinkSync(target, `${mount} next`);
    renameSync(`${mount} next`, mount);
  };
  const remount = () => point(site.labFolderOf(number));
  if (shares) {
    symlinkSync(site.reads, share);
    remount();
  }

  function ledgerSays(sql: string): string[] {
    const ledger = new DatabaseSync(join(home, 'ledger.sqlite'), { readOnly: true });
    try {
      return ledger
        .prepare(sql)
        .all()
        .map((row) => Object.values(row)[0]);
    } catch (error) {
      // A process that was stopped may hold the ledger.
      if (/locked|busy/i.test(error.message)) return [];
      throw error;
    } finally {
      ledger.close();
    }
  }

  const processes: ReturnType<typeof startProcess>[] = [];
  const current = () => processes.at(-1);
  const events = () =>
    processes
      .filter(({ command }) => command === 'watch')
      .flatMap(({ said }) => said.stdout.split('\n').slice(0, -1))
      .map((line) => JSON.parse(line));
  const runs = () => ledgerSays(`SELECT record ->> '$.status.code' FROM runs`);
  const states = () => ledgerSays('SELECT state FROM submission_facts');

  const station = {
    reads: shares ? share : site.reads,
    withEngine,
    outcomes: () =>
      withEngine(async ({ overview }) =>
        (await overview.status(WEEK_MS)).runs.flatMap((run) => run.outcomes),
      ),
    processes,
    current,
    start(args: string[]) {
      processes.push(startProcess(args, { ...env, ...(shares && sharing) }, shares));
      return current().ended;
    },
    isAlive: () => current()?.isAlive() ?? false,
    hasCrashed: () => current()?.hasCrashed() ?? false,
    signal: (signal: NodeJS.Signals) => current().signal(signal),
    kill: async () => current()?.kill(),
    /** A share that is not mounted is an empty folder. */
    unmount: () => point(bare),
    remount,
    made: ({ headers }: Seen) => !shares || headers['x-workstation'] === name,
    told: (type: string) => events().filter((event) => event.type === type),
    hasJoined: () => ledgerSays('SELECT path FROM lab_folders').includes(mount),
    runs,
    states,
    sourceCount: () => ledgerSays('SELECT position FROM sources').length,
    storedCount: () => ledgerSays('SELECT id FROM uploads WHERE sha256 IS NOT NULL').length,
    hasUnprepared: () =>
      ledgerSays('SELECT upload_id, position FROM sources EXCEPT SELECT upload_id, position FROM pieces')
        .length > 0,
    stagedFiles() {
      try {
        return filesUnder(join(home, 'staged'));
      } catch (error) {
        // A folder was cleared while it was being listed.
        if (error.code === 'ENOENT') return [];
        throw error;
      }
    },
    story: () =>
      [
        `${name}: runs ${runs()}; submissions ${states()}`,
        ...events().map(({ time, type, message }) => `  ${time} ${type}: ${message}`),
        ...processes.map(({ command, said }) => `  ${command}: ${said.stderr.trim()}`),
      ].join('\n'),
  };
  site.stations.push(station);
  return station;
}
