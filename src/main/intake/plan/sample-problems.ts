/** What is wrong with how the samples to be sent are made up. A problem's path is one of its sample's files. */
import { basename, dirname, join } from 'node:path';
import type { Draft } from '../../../shared/draft';
import {
  isControl,
  isNegativeControl,
  roleOf,
  type DraftFile,
  type DraftSample,
} from '../../../shared/draft-sample';
import { formatBytes } from '../../../shared/format';
import { errorProblem, warningProblem, type Problem } from '../../../shared/problem';
import { groupBy, sumOf } from '../../support/collections';
import { canJoin, losesLetters, unitsOf, type NamedSample } from './remote-names';

/** A barcode with less than this share of a typical one's reads was probably never loaded. */
const STRAY_SHARE = 0.05;

export const MISSING_LANE = 'missing-lane';

/** `mixed` is what the whole files show. */
export function sampleProblems(
  draft: Draft,
  named: readonly NamedSample[],
  mixed: readonly Problem[],
  isCoded: boolean,
): Problem[] {
  const samples = named.map(({ sample }) => sample);
  const copies = duplicates(samples);
  const hasPairs = samples.some(({ files }) => files.some(({ mate }) => mate === 2));
  return [
    ...samples.flatMap((sample) => mateProblems(sample, draft.expectsMates, hasPairs)),
    ...missingLanes(samples),
    ...copies,
    ...sameNames(named, new Set([...mixed, ...copies].map(({ path }) => path))),
    ...named
      .filter(({ sample }) => !isCoded && losesLetters(sample.name))
      .map(({ sample, stem }) =>
        warning(
          sample,
          'name-loses-letters',
          `“${sample.name}” goes to the service as “${stem}”, because its names take only Latin letters and digits, up to 100. Rename the sample if that is not enough to know it by.`,
        ),
      ),
    ...(draft.sheets.some(({ namesSamples }) => namesSamples) ? [] : strays(samples)),
    ...samples
      .filter((sample) => isControlByName(sample))
      .map((sample) =>
        warning(
          sample,
          'control-by-name',
          `${sample.name} is taken for a ${roleOf(sample).replace('-', ' ')} because of its name. If it is none, say so in the table or a sheet.`,
        ),
      ),
    ...samples
      .filter((sample) => draft.join && unitsOf(sample).length > 1 && !canJoin(sample))
      .map((sample) =>
        warning(
          sample,
          'not-joined',
          `The files of ${sample.name} are sent separately: only FASTQ files of one compression can be joined.`,
        ),
      ),
  ];
}

function isControlByName(sample: DraftSample): boolean {
  const said = isNegativeControl(sample) ? sample.negativeControl : sample.positiveControl;
  return isControl(sample) && said !== true;
}

export function bytesOf({ files }: DraftSample): number {
  return sumOf(files, ({ size }) => size);
}

function warning({ files }: DraftSample, code: string, message: string): Problem {
  return warningProblem(code, message, files[0]?.path ?? null);
}

function mateProblems(sample: DraftSample, expectsMates: boolean, hasPairs: boolean): Problem[] {
  const isPaired = sample.files.some(({ mate }) => mate === 2);
  const hasMates = sample.files.some(({ mate }) => mate !== null);
  const alone = (hasMates ? unitsOf(sample) : []).flatMap((files) => (files.length === 1 ? files : []));
  const errors = alone.flatMap((file) => {
    if (file.mate === null) {
      const message = `${sample.name} has both paired files and the unpaired ${file.path}. Split that file off, or exclude the sample.`;
      return isPaired ? [errorProblem('paired-and-single', message, file.path)] : [];
    }
    const message = `${mateOf(file)} is missing or has no reads, so ${basename(file.path)} has no mate. Add it, or exclude ${sample.name}.`;
    return isPaired || expectsMates || hasPairs ? [errorProblem('missing-mate', message, file.path)] : [];
  });
  if (errors.length > 0 || isPaired || !hasPairs) return errors;
  return [
    warning(
      sample,
      'unpaired-sample',
      `${sample.name} has single reads, while other samples are paired. Check that it belongs in this analysis.`,
    ),
  ];
}

/** Where the other mate would be: the last mate mark in the file's name is turned. */
function mateOf({ path, mate }: DraftFile): string {
  const name = basename(path);
  const [own, other] = mate === 2 ? ['2', '1'] : ['1', '2'];
  const mark = [`^(.*[._-]R)${own}(?=[._-])`, `^(.*[._-])${own}(?=[._-])`]
    .map((pattern) => new RegExp(pattern, 'i'))
    .find((pattern) => pattern.test(name));
  return mark
    ? join(
        dirname(path),
        name.replace(mark, (_, before: string) => before + other),
      )
    : `The R${other} file`;
}

/** Lanes can be loaded with different samples, so only one that falls short of most others is remarked on. */
function missingLanes(samples: readonly DraftSample[]): Problem[] {
  const laned = samples.flatMap((sample) => {
    const lanes = new Set(sample.files.flatMap(({ lane }) => lane ?? []));
    return lanes.size > 0 ? [{ sample, lanes }] : [];
  });
  const all = [...new Set(laned.flatMap(({ lanes }) => [...lanes]))].sort((a, b) => a - b);
  const short = laned.filter(({ lanes }) => lanes.size < all.length);
  if (short.length * 2 > laned.length) return [];
  return short.map(({ sample, lanes }) => {
    const missing = all.filter((lane) => !lanes.has(lane));
    const message = `${sample.name} has no reads from ${missing.length > 1 ? 'lanes' : 'lane'} ${missing.join(', ')}, unlike the other samples. Check that all its files were copied.`;
    return warning(sample, MISSING_LANE, message);
  });
}

function duplicates(samples: readonly DraftSample[]): Problem[] {
  const copies = groupBy(
    samples.flatMap(({ files }) => files),
    ({ fingerprint }) => fingerprint,
  );
  return [...copies.values()].flatMap(([first, ...others]) =>
    others.map(({ path }) =>
      errorProblem(
        'duplicate-content',
        `${path} has the same content as ${first?.path ?? ''}. Leave one of them out.`,
        path,
      ),
    ),
  );
}

/** Merging is not advised for a sample with a file among `suspect`, which may be a copy. */
function sameNames(named: readonly NamedSample[], suspect: ReadonlySet<string | null>): Problem[] {
  const groups = groupBy(named, ({ sample }) => sample.name.normalize().toLowerCase());
  return [...groups.values()].flatMap((rivals) => {
    const [first, second] = rivals;
    if (!first || !second) return [];
    const stems = rivals.map(({ stem }) => stem).join(', ');
    const isSuspect = rivals.some(({ sample }) => sample.files.some(({ path }) => suspect.has(path)));
    const message = `${String(rivals.length)} samples are called ${first.sample.name}. They are kept apart, as ${stems}. Rename them${isSuspect ? '' : ', or merge them if they are one specimen'}.`;
    return [warning(second.sample, 'same-name', message)];
  });
}

function strays(samples: readonly DraftSample[]): Problem[] {
  const barcoded = samples.filter(({ barcode }) => barcode !== null);
  // Strays can outnumber the loaded barcodes, so "typical" is the size that half of all bytes are in or above.
  const sizes = barcoded.map(bytesOf).sort((a, b) => b - a);
  let rest = sumOf(sizes, (size) => size) / 2;
  const typical = sizes.find((size) => (rest -= size) <= 0) ?? 0;
  return barcoded
    .filter((sample) => bytesOf(sample) < typical * STRAY_SHARE && !isNegativeControl(sample))
    .map((sample) =>
      warning(
        sample,
        'likely-stray',
        `${sample.name} has very few reads (${formatBytes(bytesOf(sample))}, against ${formatBytes(typical)} for others), so it is likely a stray barcode. Exclude it, or mark it if it is the negative control.`,
      ),
    );
}
