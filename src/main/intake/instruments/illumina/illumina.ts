import { basename, dirname, join } from 'node:path';
import { mateOf, nameOf, numberOf } from '../../names';
import { REASONS } from '../../reasons';
import { realId } from '../ids';
import type { Instrument } from '../instrument';
import { layout } from './layout';

const NAME = /^(.+)_S(\d+)(?:_L(\d{3}))?_R([12])(?:_(\d{3}))?$/;
const HEADER = /^[\w-]+:\d+:[\w-]+(:\d+){4}(?![^\s:/#.])/;
/** Before CASAVA 1.8. */
const OLD_HEADER = /^[\w-]+(:\d+){4}#\w+\/[12]/;
/** BaseSpace downloads each lane into a folder of its own. */
const BASESPACE_LANE = /^(.+)_L\d{3}[-_]ds\.\w+$/;

export const illumina: Instrument = {
  label: 'Illumina',
  platform: 'ILLUMINA_SINGLE_END',
  pairedPlatform: 'ILLUMINA',
  wroteHeader: ({ headers: [header = ''], bamHeader }) =>
    HEADER.test(header) || OLD_HEADER.test(header) || /\tPL:ILLUMINA\b/i.test(bamHeader ?? ''),
  runMark: ({ headers: [header = ''] }) => (HEADER.test(header) ? realId(header.split(':')[2]) : null),
  skipName(stem) {
    if (/^Undetermined(_S0|_L\d{3}|_R[12]|$)/i.test(stem)) return REASONS.undetermined;
    return /_(S\d+|L\d{3})_I[12](_\d{3})?$/.test(stem) ? REASONS.index : null;
  },
  place({ stem, folder }) {
    const [, name, number = '', lane, mate, batch] = NAME.exec(stem) ?? [];
    if (!name) return null;
    const dataset = BASESPACE_LANE.exec(basename(folder))?.[1];
    return {
      folder: dataset ? join(dirname(folder), dataset) : folder,
      // A file of merged lanes beside the lanes themselves would repeat them.
      key: `${name} S${number}${lane ? '' : ' merged'}`,
      name,
      knownAs: [`${name}_S${number}`],
      project: /[\\/]BaseCalls[\\/]([^\\/]+)/.exec(folder)?.[1]?.normalize('NFC') ?? projectIn(folder),
      mate: mateOf(mate),
      lane: numberOf(lane),
      batch: numberOf(batch),
    };
  },
  layout,
};

function projectIn(folder: string): string | null {
  return /[\\/]Analysis[\\/]\d+[\\/].*[\\/]fastq[\\/][^\\/]+$/.test(folder) ? nameOf(folder) : null;
}
