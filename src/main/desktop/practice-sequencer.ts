import { randomInt } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import PQueue from 'p-queue';
import type { FolderConfigInput } from '../../shared/watch';
import type { Engine } from '../engine';
import { systemCode } from '../support/errors';

/** Short times, so that nobody waits; a run cut off by quitting is soon flagged. */
const CONFIG: FolderConfigInput = {
  options: { name: '{run} {flowcell}', sampleType: 'CEREBROSPINAL_FLUID' },
  quietSeconds: 2,
  rescanSeconds: 5,
  abandonedSeconds: 120,
};

/** Plays runs into a watched folder of the practice engine. */
export class PracticeSequencer {
  private readonly folder: string;
  private readonly resultsDir: string;
  private readonly turns = new PQueue({ concurrency: 1 });

  constructor(home: string) {
    this.folder = resolve(home, 'practice', 'Practice sequencer');
    this.resultsDir = join(this.folder, '..', 'Practice results');
  }

  /** Answers once the run has begun. */
  async play(engine: Engine): Promise<void> {
    // In turns, so that a double click adds the folder once.
    await this.turns.add(() => this.watch(engine));
    const { startMinknowRun } = await import('../../practice');
    const { finished } = await startMinknowRun(this.folder, { seed: randomInt(1, 2 ** 31) });
    finished.catch((error: unknown) => {
      engine.log.error('The practice sequencer stopped', { error: systemCode(error) ?? 'unknown' });
    });
  }

  private async watch({ folders }: Engine): Promise<void> {
    const { folder, resultsDir } = this;
    await Promise.all([folder, resultsDir].map((dir) => mkdir(dir, { recursive: true })));
    if ((await folders.list()).some(({ path }) => path === folder)) return;
    await folders.add(folder, { ...CONFIG, resultsDir }, { includeExisting: false });
  }
}
