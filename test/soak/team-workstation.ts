/** One of a lab's workstations: a real `readlift watch`, with its own data folder, clock and mounts. */
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, renameSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { createInterface } from 'node:readline';
import { DatabaseSync } from '@photostructure/sqlite';
import { openEngine } from '../../src/main/engine';
import { openConfFile } from '../../src/main/settings/settings-file';
import { cliPath, workerPath } from '../support/built';
import { cliEnv } from '../support/cli';
import { completeSignIn } from '../support/sign-in';

const FLAGS = '--sample-type stool --quiet-seconds 0.3 --rescan-seconds 1 --takeover-seconds 2 --json';
const PRELOAD = new URL('team-preload.js', import.meta.url).href;

export type Member = Awaited<ReturnType<typeof addWorkstation>>;

export async function addWorkstation(dir: string, service, { reads, labFolder, user, skewMs }) {
  const [home, token, share, mount] = ['home', 'token.json', 'share', 'lab'].map((name) => join(dir, name));
  mkdirSync(dir);
  symlinkSync(reads, share);
  const env = { ...service, READLIFT_HOME: home, READLIFT_TOKEN_FILE: token, READLIFT_SETTLE_SECONDS: '2' };
  const engine = await openEngine({ home, env, openSettingsFile: openConfFile, workerPath: workerPath() });
  const attempt = await engine.auth.beginSignIn();
  await completeSignIn(attempt.url, { user });
  await attempt.done;
  await engine.close();

  /** A share that is not mounted is an empty folder. */
  const bare = join(dir, 'bare');
  mkdirSync(bare);
  const point = (target: string) => {
    symlinkSync(target, `${mount} next`);
    renameSync(`${mount} next`, mount);
  };
  point(labFolder);

  const events: { time: string; type: string; message: string }[] = [];
  let errors = '';
  let child: ChildProcess;
  let exited: Promise<unknown>;
  let isKilled = false;
  const isAlive = () => !isKilled && child.exitCode === null && child.signalCode === null;
  /** To its whole group, as when the computer stops: the lab folder's calls are made by a child. */
  const signal = (name: NodeJS.Signals) => void (isAlive() && process.kill(-Number(child.pid), name));

  function start() {
    const skewed = {
      NODE_OPTIONS: `--import ${PRELOAD}`,
      CLOCK_SKEW_MS: String(skewMs),
      WORKSTATION_TAG: basename(dir),
    };
    child = spawn(process.execPath, [cliPath(), 'watch', share, ...FLAGS.split(' ')], {
      env: cliEnv({ ...env, ...skewed, READLIFT_LAB_FOLDER: mount }),
      stdio: ['ignore', 'pipe', 'pipe'],
      detached: true,
    });
    isKilled = false;
    exited = once(child, 'exit');
    createInterface(child.stdout).on(
      'line',
      (line) => void (line.endsWith('}') && events.push(JSON.parse(line))),
    );
    child.stderr.on('data', (chunk) => (errors += chunk));
  }
  start();

  function ledgerSays(sql: string): string[] {
    const ledger = new DatabaseSync(join(home, 'ledger.sqlite'), { readOnly: true });
    try {
      return ledger
        .prepare(sql)
        .all()
        .map(({ value }) => value);
    } catch (error) {
      // A process that was stopped may hold the ledger.
      return [error.message];
    } finally {
      ledger.close();
    }
  }

  return {
    start,
    signal,
    isAlive,
    hasCrashed: () => !isKilled && !isAlive(),
    async kill() {
      signal('SIGKILL');
      isKilled = true;
      await exited;
    },
    unmount: () => point(bare),
    remount: () => point(labFolder),
    made: ({ headers }) => headers['x-workstation'] === basename(dir),
    told: (type: string) => events.filter((event) => event.type === type),
    hasJoined: () => ledgerSays('SELECT path AS value FROM lab_folders').includes(mount),
    runs: () => ledgerSays(`SELECT record ->> '$.status.code' AS value FROM runs`),
    submissions: () => ledgerSays('SELECT state AS value FROM submission_facts'),
    story: () =>
      [...events.map(({ time, type, message }) => `  ${time} ${type}: ${message}`), errors].join('\n'),
  };
}
