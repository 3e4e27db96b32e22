import { join } from 'node:path';
import { mateOf, nameOf, numberOf } from '../names';
import { REASONS } from '../reasons';
import { awaitingFiles, awaitingMarker, finished, halfWritten, type Ending } from './ending';
import { realId } from './ids';
import type { Instrument } from './instrument';
import { dayOf, filesUnder, isFile, jsonOf, textAt } from './run-files';

const MARKER = 'RunStats.json';
const HEADER = /^(AV\d+):[^:\s]+:([^:\s]+)(:\d+){4}/;

export const aviti: Instrument = {
  label: 'Element AVITI',
  platform: 'OTHER_SHORT_READ_SINGLE_END',
  pairedPlatform: 'OTHER_SHORT_READ_PAIRED_END',
  wroteHeader: ({ headers: [header = ''] }) => HEADER.test(header),
  skipName: (stem) => (/^Unassigned(_S\d+)?(_L\d+)?_[RI][12]/.test(stem) ? REASONS.undetermined : null),
  place({ stem, folder }) {
    const [, name, lane, mate] = /^(.+?)(?:_S\d+)?(?:_L(\d+))?_R([12])(?:_001)?$/.exec(stem) ?? [];
    if (!name || name !== nameOf(folder)) return null;
    const project = /[\\/]Samples[\\/]([^\\/]+)[\\/][^\\/]+$/.exec(folder)?.[1]?.normalize('NFC');
    return { key: `${name}${lane ? ' lanes' : ''}`, name, project, lane: numberOf(lane), mate: mateOf(mate) };
  },
  layout: {
    growsInBatches: false,
    isRunFolder: (_path, names) =>
      names.some((name) => /^(RunStats|RunUploaded|RunParameters|RunManifest)\.json$/.test(name)) ||
      (names.includes('Samples') && names.includes('RunManifest.csv')),
    isPart: ([first]) => first === 'Samples' || first === 'BaseCalls',
    skipIn: () => (inside) => {
      if (inside.length > 1) return null;
      if (inside[0] === 'BaseCalls') return REASONS.bases;
      return /^(Alignment|Filter|Location)$/.test(inside[0] ?? '') ? REASONS.records : null;
    },
    ending,
    async read(folder, reads) {
      const parameters = await jsonOf(join(folder, 'RunParameters.json'));
      const [, serial, cell] = HEADER.exec(reads.find(({ empty }) => !empty)?.headers[0] ?? '') ?? [];
      const flowCell = realId(cell);
      const facts = {
        id: serial && flowCell ? `${serial}_${flowCell}` : realId(textAt(parameters, 'RunID', 1)),
        name: textAt(parameters, 'RunName', 1) ?? nameOf(folder),
        instrument: `AVITI ${serial ?? ''}`.trim(),
        flowCell: flowCell ?? textAt(parameters, 'FlowcellID', 1),
        position: textAt(parameters, 'Side', 1),
        date: dayOf(textAt(parameters, 'Date', 1)),
      };
      return [{ facts, shownBy: nameOf(folder), reads, ending: await ending(folder) }];
    },
  },
};

async function ending(folder: string): Promise<Ending> {
  const marker = join(folder, MARKER);
  if (!(await isFile(marker))) return awaitingMarker(`${MARKER} from Bases2Fastq`);
  if (!(await jsonOf(marker))) return halfWritten(MARKER, finished([marker]));
  const files = await filesUnder(join(folder, 'Samples'), 2);
  return files.some((path) => path.endsWith('.fastq.gz'))
    ? finished([marker])
    : awaitingFiles('Bases2Fastq has ended, but no FASTQ file has arrived.');
}
