import type { Draft } from '../../../shared/draft';
import { flagsOf, roleOf, type DraftFile } from '../../../shared/draft-sample';
import type { FileMeasure } from '../../../shared/read-stats';
import { sumOf } from '../../support/collections';
import { chosenFiles, chosenSamples } from './parts';
import type { RunRecord } from './run';

const YIELD_POINTS = 60;

/** What the screen shows of a run's closed, whole files. It can be added to as more close. */
export class Progress {
  private readonly points: RunRecord['yield'] = [];
  private samples: RunRecord['samples'] = [];

  isOf(drafts: readonly Draft[]): boolean {
    const chosen = chosenSamples(drafts);
    return chosen.length === this.samples.length && chosen.every(({ id }, at) => id === this.samples[at]?.id);
  }

  add(
    drafts: readonly Draft[],
    isNew: (file: DraftFile) => boolean,
    measureOf: (file: DraftFile) => FileMeasure | undefined,
  ): Pick<RunRecord, 'samples' | 'yield'> {
    const { points } = this;
    const news = chosenFiles(drafts).filter(isNew);
    for (const file of news.sort((a, b) => a.mtimeMs - b.mtimeMs)) {
      const { time = -Infinity, reads = 0, bytes = 0 } = points.at(-1) ?? {};
      points.push({
        time: Math.max(time, Math.round(file.mtimeMs)),
        reads: reads + (measureOf(file)?.reads ?? 0),
        bytes: bytes + file.size,
      });
    }
    this.samples = chosenSamples(drafts).map((sample, at) => {
      const { files = 0, bytes = 0, reads = 0, bases = 0 } = this.samples[at] ?? {};
      const own = sample.files.filter(isNew);
      return {
        id: sample.id,
        name: sample.name,
        ...flagsOf(roleOf(sample)),
        files: files + own.length,
        bytes: bytes + sumOf(own, ({ size }) => size),
        reads: reads + sumOf(own, (file) => measureOf(file)?.reads ?? 0),
        bases: bases + sumOf(own, (file) => measureOf(file)?.bases ?? 0),
      };
    });
    const step = Math.ceil(points.length / YIELD_POINTS);
    return { samples: this.samples, yield: points.filter((_, at) => (points.length - 1 - at) % step === 0) };
  }
}
