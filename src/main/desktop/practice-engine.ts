import { join } from 'node:path';
import { openEngine, type Engine } from '../engine';
import { systemCode } from '../support/errors';

export type EngineOptions = Parameters<typeof openEngine>[0];

const loadPractice = () => import('../../practice');

/** The practice service with an ordinary engine pointed at it. All that they keep is in `<home>/practice`. */
export async function openPracticeEngine(real: EngineOptions): Promise<Engine> {
  const folder = join(real.home, 'practice');
  const home = join(folder, 'data');
  const { startPractice, PAST_JOBS, PRACTICE_HOST, writeHostGenome } = await loadPractice();
  const service = await startPractice({ dir: join(folder, 'service'), pastJobs: PAST_JOBS });
  try {
    const engine = await openEngine({
      ...real,
      home,
      // A practice sign-in guards nothing, so it stays out of the keychain and works without one.
      env: { READLIFT_TOKEN_FILE: join(home, 'sign-in.json') },
      // It is on this computer, where no proxy could reach it.
      flags: { service: service.profile, proxyUrl: null, labFolder: null },
      chromium: undefined,
      isPractice: true,
      // A locked service or a policy's folder would bring real work into practice.
      policyPlaces: { machine: [] },
    });
    if (!engine.hostIndexes.find(PRACTICE_HOST)) {
      // Practice is of use without it, and Settings shows that it is missing.
      await writeHostGenome(folder)
        .then((genome) => engine.hostIndexes.add(PRACTICE_HOST, genome))
        .catch((error: unknown) => {
          engine.log.error('The practice host was not added', { code: systemCode(error) });
        });
    }
    return { ...engine, close: () => engine.close().finally(() => service.close()) };
  } catch (error) {
    await service.close();
    throw error;
  }
}

export async function writeExample(home: string): Promise<string> {
  const { writeExampleRun } = await loadPractice();
  return writeExampleRun(join(home, 'practice', 'example'));
}
