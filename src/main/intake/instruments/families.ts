import type { Platform } from '../../../shared/service/enums';
import { isHidden } from '../../support/system-names';
import { aviti } from './aviti';
import { illumina } from './illumina/illumina';
import type { Instrument, Reads, RunLayout } from './instrument';
import { ionTorrent } from './ion-torrent';
import { mgi } from './mgi';
import { nanopore } from './nanopore/nanopore';
import { pacbio } from './pacbio';

/** The first match wins, so AVITI comes before Illumina, whose header format it copies. */
export const INSTRUMENTS: readonly Instrument[] = [nanopore, aviti, illumina, pacbio, ionTorrent, mgi];

export type RunFamily = { instrument: Instrument; layout: RunLayout };

export function runFamilyOf(path: string, names: readonly string[]): RunFamily | null {
  const visible = names.filter((name) => !isHidden(name));
  const instrument = INSTRUMENTS.find(({ layout }) => layout?.isRunFolder(path, visible));
  return instrument?.layout ? { instrument, layout: instrument.layout } : null;
}

/** Whether a folder of family `inner`, at `inside` below a run's folder, is a run of its own. */
export function isRunInRun(
  outer: RunFamily,
  inner: RunFamily,
  inside: readonly string[],
  names: readonly string[],
): boolean {
  return inner.layout !== outer.layout || outer.layout.isAnotherRun?.(inside, names) === true;
}

/** The family of a platform that never has mates. */
export function unpairedFamilyOf(platform: Platform | undefined): Instrument | null {
  return INSTRUMENTS.find((family) => family.platform === platform && !family.pairedPlatform) ?? null;
}

export function instrumentOf(reads: Reads): Instrument | null {
  return (
    INSTRUMENTS.find((instrument) => instrument.wroteHeader(reads)) ??
    INSTRUMENTS.find((instrument) => instrument.wroteName?.(reads)) ??
    null
  );
}
