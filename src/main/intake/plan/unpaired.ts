import type { Draft } from '../../../shared/draft';
import { firstFew } from '../../../shared/format';
import { labelOf, PLATFORM_LABELS } from '../../../shared/labels';
import { warningProblem, type Problem } from '../../../shared/problem';
import { INSTRUMENTS } from '../instruments/families';
import type { Analysis } from './analyses';

const NAMED = 5;

/** A platform of pairs, and no pair to send. Where the reads show another platform, that is said instead. */
export function unpairedProblems({ detected }: Draft, { resolved, samples }: Analysis): Problem[] {
  const { platform } = resolved.values;
  if (!platform || (detected.platform ?? platform) !== platform) return [];
  if (!INSTRUMENTS.some(({ pairedPlatform }) => pairedPlatform === platform)) return [];
  const names = samples.map(({ sample }) => sample.name);
  if (names.length === 0 || samples.some(({ sample }) => sample.files.some(({ mate }) => mate === 2)))
    return [];
  const message = `The platform is ${labelOf(PLATFORM_LABELS, platform)}, which has paired reads, but the files of ${firstFew(names, NAMED)} are unpaired. Add their mates, or choose a single-end platform.`;
  return [warningProblem('unpaired-files', message)];
}
