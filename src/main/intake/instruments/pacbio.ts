import { basename, join } from 'node:path';
import { placeAlone } from '../find/plain-names';
import { nameOf } from '../names';
import { REASONS } from '../reasons';
import { allOf, awaitingFiles, awaitingListed, awaitingMarker, finished, type Ending } from './ending';
import type { Instrument, Reads, Run } from './instrument';
import { dayOf, filesUnder, namesIn, textAt, textOf, valuesAt, xmlOf } from './run-files';

const MOVIE = /^m(\d+[a-zA-Z]?)_(\d{6})_\d{6}(?:_s\d)?/;
const NAME = /^(m\d+[a-zA-Z]?_\d{6}_\d{6}(?:_s\d)?)\.(hifi_reads|ccs|reads|subreads)(?:\.(.+))?$/;
/** As lima names what it has split. */
const BARCODE_PAIR = /\.([^.]+--[^.]+)(?=\.|$)/;
const CELL = /^\d+_[A-H]\d\d$/;
const MARKER = /\.transferdone$/;

const isHifi = (stem: string): boolean => /\.(hifi_reads|ccs)\b/.test(stem);
/** The same barcode at both ends is written twice. */
const barcodeOf = (text: string): string => text.replace(/^(.+)--\1$/, '$1');
const keyOf = (movie: string, barcode: string | null): string => `${movie} ${barcode ?? ''}`.trim();

export const pacbio: Instrument = {
  label: 'PacBio',
  platform: 'PACBIO',
  wroteHeader: ({ headers: [header = ''], bamHeader }) =>
    /^m\d\w+\/\d+\/(ccs|\d+_\d+)/.test(header) || /\tPL:PACBIO\b/i.test(bamHeader ?? ''),
  wroteName: ({ stem }) => NAME.test(stem),
  skipName(stem) {
    if (!MOVIE.test(stem)) return null;
    if (stem.includes('.sequencing_control')) return REASONS.control;
    if (/\.(fail_reads|scraps)\b/.test(stem)) return REASONS.failed;
    return /\.(unassigned|unbarcoded)$/.test(stem) ? REASONS.unclassified : null;
  },
  place({ stem }) {
    const [, movie, , label] = NAME.exec(stem) ?? [];
    if (!movie) {
      const pair = BARCODE_PAIR.exec(stem)?.[1];
      return pair ? { ...placeAlone(stem), barcode: barcodeOf(pair), knownAs: [pair] } : null;
    }
    const barcode = label && label !== 'default' ? barcodeOf(label) : null;
    const key = keyOf(movie, barcode);
    return { key: isHifi(stem) ? key : stem, name: barcode ?? movie, barcode };
  },
  chemistry(reads) {
    // A Sequel's reads.bam has consensus reads of any quality.
    const isConsensus = ({ stem, headers }: Reads) =>
      isHifi(stem) || (!NAME.test(stem) && /\/ccs\b/.test(headers[0] ?? ''));
    return reads.length > 0 && reads.every(isConsensus)
      ? { kit: 'HIFI', evidence: ['The reads are HiFi consensus reads.'] }
      : { evidence: [] };
  },
  layout: {
    growsInBatches: false,
    isRunFolder: (path, names) =>
      /^r\d+[a-zA-Z]?_\d{8}_\d{6}$/.test(basename(path)) ||
      names.some((name) => name === 'hifi_reads' || name === 'sc_data.yaml' || MARKER.test(name)) ||
      (names.length > 0 && names.every((name) => /^\d_[A-H]01$/.test(name))),
    isPart: (inside) =>
      inside.some((name) => MOVIE.test(name) || /^(hifi_reads|fail_reads|metadata)$/.test(name)) ||
      (inside.length === 1 && CELL.test(inside[0] ?? '')),
    ending,
    read: async (folder, reads) => [await describe(folder, reads)],
  },
};

async function ending(folder: string): Promise<Ending> {
  const cells = (await namesIn(folder)).filter((name) => CELL.test(name));
  const folders = cells.length > 0 ? cells.map((cell) => join(folder, cell)) : [folder];
  return allOf(await Promise.all(folders.map(cellEnding)));
}

async function cellEnding(cell: string): Promise<Ending> {
  const files = await filesUnder(cell, 1);
  const marker = files.find((path) => MARKER.test(path));
  if (!marker) return awaitingMarker(`the .transferdone file of ${nameOf(cell)}`);
  const isSent = (name: string) => name.endsWith('.bam') && NAME.test(name) && !name.includes('.unassigned.');
  const arrived = new Set(files.map((path) => basename(path)).filter(isSent));
  const listed = (await textOf(marker))?.split(/[\s/\\]/).filter(isSent) ?? [];
  const missing = listed.filter((name) => !arrived.has(name));
  if (missing.length > 0) return awaitingListed(basename(marker), missing);
  if (arrived.size === 0) return awaitingFiles(`${nameOf(cell)} has ended, but its reads have not arrived.`);
  return finished([marker]);
}

async function describe(folder: string, reads: Reads[]): Promise<Run> {
  const ofMovies = (await filesUnder(folder, 2)).filter((path) => MOVIE.test(basename(path)));
  const sampleNames = new Map<string, string>();
  let details: unknown;
  // Previews, written while the cell runs, come first here and are overruled by the final file.
  for (const path of ofMovies.filter((file) => file.endsWith('.metadata.xml')).reverse()) {
    const metadata = await xmlOf(path);
    details = valuesAt(metadata, 'RunDetails')[0] ?? details;
    addSampleNames(sampleNames, MOVIE.exec(basename(path))?.[0] ?? '', metadata);
  }
  const [movie, serial, day] = MOVIE.exec(basename(ofMovies[0] ?? '')) ?? [];
  const movieOf = ({ stem }: Reads) => NAME.exec(stem)?.[1];
  const withHifi = new Set(reads.filter(({ stem }) => isHifi(stem)).map(movieOf));
  const lesser = reads.filter((file) => movieOf(file) && withHifi.has(movieOf(file)) && !isHifi(file.stem));
  return {
    facts: {
      id: textAt(details, 'TimeStampedName', 1) ?? movie ?? null,
      name: textAt(details, 'Name', 1) ?? nameOf(folder),
      instrument: `PacBio ${serial ?? ''}`.trim(),
      flowCell: null,
      position: null,
      date: dayOf(day),
    },
    shownBy: nameOf(folder),
    reads,
    ending: await ending(folder),
    sampleNames,
    repeats: new Map(lesser.map(({ path }) => [path, { reason: REASONS.notHifi, folder: path }])),
  };
}

function addSampleNames(names: Map<string, string>, movie: string, metadata: unknown): void {
  // A file can describe every cell of its run, and cells can use the same barcodes.
  const cells = valuesAt(metadata, 'CollectionMetadata');
  const own = cells.length > 1 ? cells.filter((cell) => textAt(cell, 'Context', 1) === movie) : metadata;
  const samples = valuesAt(own, 'BioSample');
  for (const sample of samples) {
    const name = textAt(sample, 'Name', 1)?.normalize('NFC');
    if (!name) continue;
    if (samples.length === 1) names.set(keyOf(movie, null), name);
    for (const barcode of valuesAt(sample, 'DNABarcode'))
      names.set(keyOf(movie, barcodeOf(textAt(barcode, 'Name', 1) ?? '?')), name);
  }
}
