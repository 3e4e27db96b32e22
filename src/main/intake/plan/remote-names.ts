/** The service finds samples by file name, so these names are what keeps specimens apart. */
import { basename, dirname } from 'node:path';
import type { DraftFile, DraftSample } from '../../../shared/draft-sample';
import type { SourceFile } from '../../../shared/source-file';
import { uncoded, withEnding, withoutExtension, type RemoteName } from '../../service/remote-name';
import { groupBy } from '../../support/collections';
import { isDeviceName } from '../../support/system-names';
import { batchName } from '../instruments/nanopore/names';
import { extensionOf, stemOf } from '../names';
import { AS_THEY_ARE, type Preparation } from './recipe';

export type PlannedUpload = {
  remoteName: RemoteName;
  sample: string;
  sampleId: string;
  mate: 1 | 2 | null;
  /** Shared by two uploads whose reads are mates. */
  pairKey: string | null;
  sources: SourceFile[];
  /** In a top-up, the submission of the earlier run that it is from. */
  addedFrom?: string;
};

export type NamedSample = { sample: DraftSample; stem: RemoteName; uploads: PlannedUpload[] };

const STEM_LIMIT = 100;
const PREPARED = '.fastq.gz';
/** An underscore that the service could take for the start of a lane, mate, sample number or batch. */
const SUFFIX_MARK = /_(?=([RIS]\d+|L\d{3})(_|$)|[\d_]*$)/gi;
const UNACCENTED: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  Æ: 'AE',
  ø: 'o',
  Ø: 'O',
  ł: 'l',
  Ł: 'L',
  đ: 'd',
  Đ: 'D',
  ı: 'i',
};

export function safeStem(name: string): string {
  const plain = name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/[^\w-]/gu, (character) => UNACCENTED[character] ?? ' ')
    .replace(/ +/g, '-')
    .replace(/^[-_]+/, '')
    .slice(0, STEM_LIMIT)
    .replace(/[-_]+$/, '');
  let stem = plain;
  // Each change can bring another suffix to the end.
  for (let before = ''; before !== stem; stem = stem.replace(SUFFIX_MARK, '-')) before = stem;
  return isDeviceName(stem) ? `${stem}-sample` : stem || 'sample';
}

/** Whether the service's name for it lacks letters or digits, and not only accents and punctuation. */
export function losesLetters(name: string): boolean {
  const letters = name.normalize('NFKD').match(/[\p{L}\p{N}]/gu) ?? [];
  const kept = letters.map((letter) => UNACCENTED[letter] ?? letter).join('');
  return !safeStem(name).replace(/[-_]/g, '').startsWith(kept);
}

/** Gives each sample a stem that no other has, in any case, and names its files by it. */
export function nameSamples(
  samples: readonly DraftSample[],
  join: boolean,
  { recipe, code }: Preparation = AS_THEY_ARE,
): NamedSample[] {
  const stems = code ? codedStems(samples, code) : plainStems(samples);
  return samples.map((sample) => {
    const stem = stems.get(sample) ?? uncoded('');
    const numbered = code ? { ...sample, files: sample.files.map(withoutTellingNumber) } : sample;
    const own = join && canJoin(sample) ? joined(sample, stem) : separate(numbered, stem);
    const uploads = [...own, ...earlier(sample, stem)];
    return { sample, stem, uploads: recipe ? uploads.map(asPrepared) : uploads };
  });
}

/**
 * Drops a batch number of 1,000 or more that no instrument gave. It may be a year or a patient's number, which coded
 * names must hide.
 */
function withoutTellingNumber(file: DraftFile): DraftFile {
  const isCount = (file.batch ?? 0) < 1000 || batchName(stemOf(basename(file.path))) !== null;
  return isCount ? file : { ...file, batch: null };
}

function asPrepared(upload: PlannedUpload): PlannedUpload {
  return { ...upload, remoteName: withEnding(withoutExtension(upload.remoteName), PREPARED) };
}

/** Samples that share a name are told apart by their ids, and none of them gets the name's own code. */
function codedStems(
  samples: readonly DraftSample[],
  code: NonNullable<Preparation['code']>,
): Map<DraftSample, RemoteName> {
  const byName = groupBy(samples, ({ name }) => name.normalize());
  return new Map(
    [...byName].flatMap(([name, rivals]) =>
      rivals.map((sample) => [sample, code('sample', rivals.length > 1 ? `${name}\0${sample.id}` : name)]),
    ),
  );
}

function plainStems(samples: readonly DraftSample[]): Map<DraftSample, RemoteName> {
  const wanted = groupBy(samples, ({ name }) => safeStem(name).toLowerCase());
  const taken = new Set(wanted.keys());
  const stems = new Map<DraftSample, RemoteName>();
  for (const rivals of wanted.values()) {
    const folders = tellingFolders(rivals);
    for (const [index, sample] of rivals.entries()) {
      let stem = safeStem(sample.name);
      if (rivals.length > 1) {
        const base = safeStem(`${stem.slice(0, 60)}-${folders?.[index] ?? String(index + 1)}`);
        stem = base;
        for (let count = 2; taken.has(stem.toLowerCase()); count++) stem = `${base}-${String(count)}`;
        taken.add(stem.toLowerCase());
      }
      stems.set(sample, uncoded(stem));
    }
  }
  return stems;
}

/** Only FASTQ of one compression can go end to end. */
export function canJoin({ files }: DraftSample): boolean {
  return files.every(({ format }) => format !== 'bam' && format === files[0]?.format);
}

/** A sample's lanes or batches, each with its one file or two mates. */
export function unitsOf({ files }: DraftSample): DraftFile[][] {
  return [...groupBy(files, ({ unit }) => unit).values()];
}

/** The nearest folder names that differ between same-named samples. */
function tellingFolders(rivals: readonly DraftSample[]): string[] | null {
  let paths = rivals.map(({ files }) => files[0]?.path ?? '');
  for (let level = 0; level < 4 && rivals.length > 1; level++) {
    paths = paths.map((path) => dirname(path));
    const names = paths.map((path) => basename(path));
    if (new Set(names).size === rivals.length) return names;
  }
  return null;
}

function joined(sample: DraftSample, stem: RemoteName): PlannedUpload[] {
  const byMate = groupBy(unitsOf(sample).flat(), ({ mate }) => mate);
  const [suffix = ''] = suffixesAfterEarlier(sample, sample.files.slice(0, 1), true) ?? [];
  return [...byMate.values()].map((files) => uploadOf(sample, withEnding(stem, suffix), files));
}

function separate(sample: DraftSample, stem: RemoteName): PlannedUpload[] {
  const units = unitsOf(sample);
  const firsts = units.flatMap((files) => files.slice(0, 1));
  const suffixes = suffixesAfterEarlier(sample, firsts, false) ?? unitSuffixes(firsts);
  return units.flatMap((files, index) =>
    files.map((file) => uploadOf(sample, withEnding(stem, suffixes[index] ?? ''), [file])),
  );
}

/** A stored file cannot be renamed, so a top-up's earlier files keep their names. */
function earlier({ topUp, name, id }: DraftSample, stem: RemoteName): PlannedUpload[] {
  return (topUp?.uploads ?? []).map(({ nameEnding, pairEnding, ...upload }) => ({
    ...upload,
    remoteName: withEnding(stem, nameEnding),
    sample: name,
    sampleId: id,
    pairKey: pairEnding === null ? null : stem + pairEnding,
  }));
}

/** In a top-up, this run's lanes or batches are numbered on from the earlier ones. Null for any other sample. */
function suffixesAfterEarlier(
  { topUp }: DraftSample,
  units: readonly DraftFile[],
  isJoined: boolean,
): string[] | null {
  if (!topUp) return null;
  // A file with no number counts as the first.
  const next = topUp.uploads.reduce(
    (free, { nameEnding }) => Math.max(free, Number(/^_L?(\d+)/.exec(nameEnding)?.[1] ?? 1) + 1),
    0,
  );
  if (units.some(({ mate }) => mate !== null)) return units.map((_, index) => laneSuffix(next + index));
  const batches = isJoined ? null : distinctNumbers(units, 'batch');
  return units.map((_, index) => `_${String(next + (batches?.[index] ?? index))}`);
}

function distinctNumbers(units: readonly DraftFile[], key: 'lane' | 'batch'): number[] | null {
  const numbers = new Set(units.flatMap((file) => file[key] ?? []));
  return numbers.size === units.length ? [...numbers] : null;
}

const laneSuffix = (lane: number): string => `_L${String(lane).padStart(3, '0')}`;

/** The instrument's own lane or batch numbers where they are distinct, so that a growing run keeps its names. */
function unitSuffixes(units: readonly DraftFile[]): string[] {
  const isPaired = units.some(({ mate }) => mate !== null);
  const batches = isPaired ? null : distinctNumbers(units, 'batch');
  if (batches) return batches.map((batch) => `_${String(batch)}`);
  if (units.length === 1) return [''];
  const lanes = distinctNumbers(units, 'lane') ?? (isPaired ? units.map((_, index) => index + 1) : null);
  return lanes?.map(laneSuffix) ?? units.map((_, index) => `_${String(index)}`);
}

function uploadOf(sample: DraftSample, base: RemoteName, files: readonly DraftFile[]): PlannedUpload {
  const { mate = null, path = '' } = files[0] ?? {};
  return {
    remoteName: withEnding(base, `${mate ? `_R${String(mate)}` : ''}${extensionOf(path).toLowerCase()}`),
    sample: sample.name,
    sampleId: sample.id,
    mate,
    pairKey: mate && base,
    sources: files.map((file) => ({
      path: file.path,
      size: file.size,
      mtimeMs: file.mtimeMs,
      ctimeMs: file.ctimeMs,
      fingerprint: file.fingerprint,
    })),
  };
}
