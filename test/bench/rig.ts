/** MinIO behind the practice API, over a link of a chosen shape, and the programs that race across it. */
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { cliPath, programPath } from '../support/built';
import { signInCli, startProcess } from '../support/cli';
import { startMinio } from '../support/peers/minio';
import { seedCredits, startTestService } from '../support/practice';
import { s3Storage } from '../support/s3-storage';
import { scratchDir } from '../support/scratch';
import { fetchTokens } from '../support/sign-in';
import { prepareWindow } from './window';

export type Link = { megabits: number; connectionMegabits?: number; roundTripMs: number };

const here = (name: string) => fileURLToPath(new URL(name, import.meta.url));
const bytesOf = (megabits?: number) => (megabits ? (megabits * 1e6) / 8 : null);

async function startRelay(target: string, shape: object) {
  const child = fork(here('relay.js'), [new URL(target).port]);
  onTestFinished(() => void child.kill());
  const [port] = await once(child, 'message');
  const ask = async (message = {}): Promise<number> => (
    child.send(message),
    (await once(child, 'message'))[0]
  );
  await ask({ shape });
  return { url: `http://127.0.0.1:${port}`, carried: ask, cut: () => ask({ cut: true }) };
}

export async function startRig(link?: Link) {
  const minio = await startMinio();
  onTestFinished(() => minio.close());
  const delay = { roundTripMs: link?.roundTripMs };
  const relay =
    link &&
    (await startRelay(minio.endpoint, {
      ...delay,
      bytesPerSecond: bytesOf(link.megabits),
      connectionBytesPerSecond: bytesOf(link.connectionMegabits),
    }));
  const endpoint = relay?.url ?? minio.endpoint;
  // The practice API would ask MinIO after each file of a job in turn, which is no part of the upload.
  const storage = { ...s3Storage(minio, endpoint), size: () => Promise.resolve(1) };
  const service = await startTestService({
    storage,
    analyse: false,
    credits: seedCredits().map((credit) => ({ ...credit, initial_count: 1e6, remaining_count: 1e6 })),
  });
  const baseUrl = link ? (await startRelay(service.profile.baseUrl, delay)).url : service.profile.baseUrl;
  const dir = scratchDir();
  let turn = 0;

  /** A signed-in workstation with a new ledger. */
  async function workstation() {
    const home = join(dir, `home-${++turn}`);
    mkdirSync(home);
    const env = {
      ...service.env,
      READLIFT_BASE_URL: baseUrl,
      READLIFT_HOME: home,
      READLIFT_TOKEN_FILE: join(home, 'token.json'),
    };
    await signInCli(env);
    return { env, name: `turn ${turn}` };
  }

  /** Each gets ready, then gives the way to start its upload of a file or folder. */
  const racers = {
    readlift:
      (checks = 'quick', ...flags: string[]) =>
      async (path: string) => {
        const { env, name } = await workstation();
        const peak = join(env.READLIFT_HOME, 'peak');
        const args = [
          '--import',
          here('../support/note-usage.js'),
          cliPath(),
          'submit',
          path,
          '--sample-type',
          'stool',
          '--checks',
          checks,
          '--name',
          name,
          ...flags,
        ];
        const start = () => startProcess(process.execPath, args, { env: { ...env, USAGE_FILE: peak } });
        return Object.assign(start, { env, usage: () => JSON.parse(readFileSync(peak, 'utf8')) });
      },
    window: (transport) => async (path: string) => prepareWindow(await workstation(), transport, path),
    async s5cmd(path: string, isFolder: boolean) {
      const args = [
        '--endpoint-url',
        endpoint,
        '--log',
        'error',
        'cp',
        isFolder ? `${path}/` : path,
        `s3://${minio.bucket}/s5cmd-${++turn}/`,
      ];
      const [program, env] = [
        programPath('s5cmd'),
        {
          AWS_ACCESS_KEY_ID: minio.accessKey,
          AWS_SECRET_ACCESS_KEY: minio.secretKey,
          AWS_REGION: minio.region,
          AWS_EC2_METADATA_DISABLED: 'true',
        },
      ];
      return Promise.resolve(() => startProcess(program, args, { env }));
    },
    async rclone(path: string) {
      const remote = {
        TYPE: 's3',
        PROVIDER: 'Minio',
        ENDPOINT: endpoint,
        ACCESS_KEY_ID: minio.accessKey,
        SECRET_ACCESS_KEY: minio.secretKey,
        REGION: minio.region,
      };
      const env = {
        RCLONE_CONFIG: '',
        AWS_CA_BUNDLE: undefined,
        ...Object.fromEntries(
          Object.entries(remote).map(([key, value]) => [`RCLONE_CONFIG_S3_${key}`, value]),
        ),
      };
      const [program, args] = [programPath('rclone'), ['copy', path, `s3:${minio.bucket}/rclone-${++turn}`]];
      return Promise.resolve(() => startProcess(program, args, { env }));
    },
    async oneAtATime(path: string) {
      const { access_token: token } = await fetchTokens(service.profile);
      return () =>
        startProcess(process.execPath, [here('one-at-a-time.js'), baseUrl, path], {
          env: { ACCESS_TOKEN: token },
        });
    },
  };

  /** Times one upload. With `limitSeconds` a slow one is stopped, and judged by what the link carried until then. */
  async function time(start: () => ReturnType<typeof startProcess>, bytes: number, limitSeconds?: number) {
    const before = (await relay?.carried()) ?? 0;
    const began = performance.now();
    const { child, done } = start();
    let isStopped = false;
    const timer = limitSeconds && setTimeout(() => (isStopped = child.kill('SIGKILL')), limitSeconds * 1000);
    const { code, stderr } = await done;
    const seconds = (performance.now() - began) / 1000;
    if (timer) clearTimeout(timer);
    const carried = ((await relay?.cut()) ?? 0) - before;
    if (!isStopped) expect({ code, stderr }).toMatchObject({ code: 0 });
    const share = link && (isStopped ? carried : bytes) / seconds / bytesOf(link.megabits);
    return { seconds, share, carried, isStopped };
  }

  return { service, relay, racers, workstation, time };
}
