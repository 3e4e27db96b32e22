/** Where one schedule is played: a service of its own behind two fault proxies, and the folders of a lab. */
import { mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { startPractice } from '../../src/practice';
import { startFaultProxy, type FaultProxy, type Seen } from '../support/faults';
import { reservePort } from '../support/ports';
import { ownedDir } from '../support/scratch';

const PATIENCE_MS = 180_000;

/** A real one: its folder on the server's disk, and each workstation's mount of it. */
export type Share = { disk: string; mounts: string[] };
export type Site = Awaited<ReturnType<typeof openSite>>;
type Options = { share?: Share; overhear?: (request: Seen, body: Buffer) => void };
/** What a site needs of its workstations. */
type Station = { story(): string; kill(): Promise<unknown>; hasCrashed(): boolean };

async function openSite(dir: string, { share, overhear }: Options) {
  let storage!: FaultProxy;
  const service = await startPractice({
    dir: join(dir, 'service'),
    analyse: false,
    jobStepMs: Infinity,
    pickPort: reservePort,
    publicStorageUrl: async (url) => (storage = await startFaultProxy(url, overhear)).url,
  });
  const api = await startFaultProxy(service.profile.baseUrl, overhear);
  const [reads, labName] = [join(dir, 'reads'), `lab of ${basename(dir)}`];
  for (const path of [reads, join(share?.disk ?? dir, labName)]) mkdirSync(path);
  return {
    dir,
    reads,
    service,
    api,
    storage,
    stations: [] as Station[],
    labFolderOf: (station: number) => join(share?.mounts[station] ?? dir, labName),
  };
}

/** Clears up after itself, so that many can come and go within one test. A failure tells what each workstation said. */
export async function atSite<T>(options: Options, play: (site: Site) => Promise<T>): Promise<T> {
  const dir = ownedDir();
  const site = await openSite(dir.path, options);
  try {
    return await play(site);
  } catch (error) {
    const compared = error.showDiff
      ? [JSON.stringify({ actual: error.actual, expected: error.expected })]
      : [];
    const stories = site.stations.map((one) => one.story());
    throw new Error([error.message, ...compared, ...stories].join('\n'), { cause: error });
  } finally {
    await Promise.all(site.stations.map((one) => one.kill()));
    await Promise.all([site.api.close(), site.storage.close()]);
    await site.service.close();
    await dir.remove();
  }
}

export async function until(what: string, watchers: Station[], isSo: () => boolean | Promise<boolean>) {
  for (const deadline = performance.now() + PATIENCE_MS; !(await isSo()); await delay(200)) {
    if (watchers.some((one) => one.hasCrashed())) throw new Error('A watcher ended by itself.');
    if (performance.now() > deadline) throw new Error(`It never came about that ${what}.`);
  }
}
