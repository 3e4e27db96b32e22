/** A run is found, and planned, in parts: one as a rule, and one more for each other platform whose reads lie in it. */
import { included, type DraftFile, type DraftSample } from '../../../shared/draft-sample';
import type { Found } from '../../../shared/inputs';

/** What was found, or the draft that was made of it. */
export type Part = Pick<Found, 'run' | 'detected' | 'samples'>;

export function partKey({ run, detected }: Part): string {
  return run?.id ?? detected.platform ?? '';
}

export function chosenSamples(parts: readonly Part[]): DraftSample[] {
  return parts.flatMap(({ samples }) => included(samples));
}

export function chosenFiles(parts: readonly Part[]): DraftFile[] {
  return chosenSamples(parts).flatMap(({ files }) => files);
}

export function allFiles(parts: readonly Part[]): DraftFile[] {
  return parts.flatMap(({ samples }) => samples.flatMap(({ files }) => files));
}

export function hasFile(parts: readonly Part[], fingerprint: string): boolean {
  return allFiles(parts).some((file) => file.fingerprint === fingerprint);
}

export function excluding<P extends Part>(
  part: P,
  isExcluded: (sample: DraftSample) => boolean,
  exclusion: NonNullable<DraftSample['exclusion']>,
): P {
  const samples = part.samples.map((sample) =>
    !sample.exclusion && isExcluded(sample) ? { ...sample, exclusion } : sample,
  );
  return { ...part, samples };
}

/** Takes files out as if they had not been found, with the problems they brought. */
export function withoutFiles(found: Found, isOut: (file: DraftFile) => boolean): Found {
  const out = new Set<string | null>(
    found.samples.flatMap(({ files }) => files.filter(isOut).map(({ path }) => path)),
  );
  if (out.size === 0) return found;
  const samples = found.samples.map((sample) => ({
    ...sample,
    files: sample.files.filter(({ path }) => !out.has(path)),
  }));
  return {
    ...found,
    samples: samples.filter(({ files }) => files.length > 0),
    problems: found.problems.filter(({ path }) => !out.has(path)),
  };
}

/** `faults` is by path. A sample with no whole file stays on record, as one that is left out. */
export function withoutDamaged(found: Found, faults: ReadonlyMap<string, string>): Found {
  const code = 'not-whole';
  const damaged = allFiles([found]).flatMap(({ path }) => {
    const reason = faults.get(path);
    return reason === undefined ? [] : [{ path, code, reason, restorable: false }];
  });
  if (damaged.length === 0) return found;
  const isLost = ({ files }: DraftSample): boolean => files.every(({ path }) => faults.has(path));
  const lost = new Set(found.samples.filter(isLost).flatMap(({ files }) => files.map(({ path }) => path)));
  const marked = excluding(found, isLost, { code, reason: 'None of its files is whole.' });
  const leftOut = [...found.leftOut, ...damaged.filter(({ path }) => !lost.has(path))];
  return withoutFiles({ ...marked, leftOut }, ({ path }) => faults.has(path) && !lost.has(path));
}
