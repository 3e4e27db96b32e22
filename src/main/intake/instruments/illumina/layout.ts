import { basename, join } from 'node:path';
import { isWithin, namesBelow } from '../../../support/paths';
import { nameOf } from '../../names';
import { REASONS } from '../../reasons';
import { realId, realIds } from '../ids';
import type { Reads, Run, RunLayout } from '../instrument';
import { dayOf, filesUnder, firstFile, textAt, valuesAt, xmlOf } from '../run-files';
import { ALIGNMENT, endingOf, newestAnalysis, NUMBERED, RECORDS, STAMPED, type Analysis } from './analysis';

const RUN_FOLDER = /^(\d{6}|\d{8})_[A-Z]+\d+_\d+_[\w-]+$/;
const OWN_FILES = /^(RunInfo\.xml|CompletedJobInfo\.xml|RTAComplete\.txt)$/;
const PARTS =
  /^(Data|Analysis|Alignment_\d+|Reports|Logs|Stats|Unaligned.*|fastqs?|bcl_?convert.*|bcl2fastq.*)$/i;
const FASTQ_NAME = /_S\d+_(L\d{3}_)?[RI]\d_\d{3}\.f/;

const SYSTEMS: Record<string, string> = {
  M: 'MiSeq',
  MN: 'MiniSeq',
  FS: 'iSeq',
  NB: 'NextSeq 500/550',
  NS: 'NextSeq 500/550',
  VH: 'NextSeq 1000/2000',
  VL: 'NextSeq 1000/2000',
  SH: 'MiSeq i100',
  SL: 'MiSeq i100',
  A: 'NovaSeq 6000',
  LH: 'NovaSeq X',
};

export const layout: RunLayout = {
  growsInBatches: false,
  isRunFolder(path, names) {
    const has = (name: string): boolean => names.includes(name);
    // BCL Convert keeps a copy of RunInfo.xml among its reports.
    if (basename(path) === 'Reports') return false;
    const isConverted = has('Reports') && (has('Logs') || has('Stats'));
    return (
      names.some((name) => OWN_FILES.test(name) || (isConverted && FASTQ_NAME.test(name))) ||
      (has('Analysis') && has('CopyComplete.txt')) ||
      names.some((name) => ALIGNMENT.test(name)) ||
      // A copy can bring the reads before the run's own files.
      (RUN_FOLDER.test(basename(path)) && (names.length === 0 || has('Data') || has('Analysis')))
    );
  },
  isPart: (inside) =>
    PARTS.test(inside[0] ?? '') || (inside.length < 4 && FASTQ_NAME.test(inside.at(-1) ?? '')),
  isAnotherRun: ([first = ''], names) => !PARTS.test(first) && names.includes('RunInfo.xml'),

  async skipIn(folder) {
    const newest = (await newestAnalysis(folder))?.inside ?? [];
    return (inside, isFolder) => {
      const [name = '', parent = ''] = inside.slice(-2).reverse();
      if (!isFolder) return /\.bam$/i.test(name) ? REASONS.aligned : null;
      if (inside.length === 1 && RECORDS.test(name)) return REASONS.records;
      const isAnalysis =
        inside.length === 1
          ? ALIGNMENT.test(name)
          : inside.length === 2 &&
            (parent === 'Analysis' ? NUMBERED.test(name) : ALIGNMENT.test(parent) && STAMPED.test(name));
      return isAnalysis && inside.some((own, level) => own !== newest[level]) ? REASONS.olderAnalysis : null;
    };
  },

  ending: endingOf,

  async read(folder, reads) {
    const analysis = await newestAnalysis(folder);
    const infoPath = await firstFile([join(folder, 'RunInfo.xml'), join(folder, 'Reports', 'RunInfo.xml')]);
    const [info] = valuesAt(infoPath && (await xmlOf(infoPath)), 'Run');
    const header = /^([\w-]+):(\d+):([\w-]+):/.exec(reads.find(({ empty }) => !empty)?.headers[0] ?? '');
    const id = realId(textAt(info, 'Id', 1));
    const cellOfHeader = realId(header?.[3]);
    const flowCell = realId(textAt(info, 'Flowcell')) ?? cellOfHeader;
    const serial = textAt(info, 'Instrument') ?? header?.[1] ?? '';
    const system = SYSTEMS[/^([A-Z]+)\d/.exec(serial)?.[1] ?? ''];
    const cycles = valuesAt(info, 'Read').filter((read) => textAt(read, 'IsIndexedRead') === 'N');
    return [
      {
        facts: {
          id: id ?? (header && cellOfHeader && header.slice(1).join('_')),
          marks: realIds(flowCell, cellOfHeader),
          name: id ?? nameOf(folder),
          instrument: [system ?? 'Illumina', serial].join(' ').trim(),
          flowCell,
          position: null,
          date: dayOf(id) ?? dayOf(textAt(info, 'Date')) ?? dayOf(RUN_FOLDER.exec(basename(folder))?.[1]),
        },
        shownBy: infoPath ? 'RunInfo.xml' : nameOf(folder),
        reads,
        ending: await endingOf(folder),
        sheet: await sheetUsed(folder, analysis, reads),
        paired: cycles.length > 0 ? cycles.length > 1 : null,
        repeats: analysis ? repeatsIn(folder, analysis, reads) : undefined,
      },
    ];
  },
};

/** The copy that an analysis keeps is the one it used; the root's may have been edited before or since. */
async function sheetUsed(folder: string, analysis: Analysis | null, reads: Reads[]): Promise<string | null> {
  const inAnalysis = analysis ? await filesUnder(join(folder, ...analysis.inside), 2) : [];
  const copies = inAnalysis
    .filter((path) => /^SampleSheet.*\.csv$/i.test(basename(path)))
    .sort((a, b) => namesBelow(folder, a).length - namesBelow(folder, b).length);
  const toReads = namesBelow(folder, reads[0]?.folder ?? folder);
  const converted = [...toReads.keys(), toReads.length].map((level) =>
    join(folder, ...toReads.slice(0, level), 'Reports', 'SampleSheet.csv'),
  );
  const atRoot = (await filesUnder(folder, 0)).filter((path) => /^SampleSheet\.csv$/i.test(basename(path)));
  return firstFile([...copies, ...converted.reverse(), ...atRoot]);
}

function repeatsIn(folder: string, analysis: Analysis, reads: readonly Reads[]): Run['repeats'] {
  const own = join(folder, ...analysis.inside);
  if (!reads.some(({ path }) => isWithin(own, path))) return undefined;
  const others = reads.filter(({ path, restored }) => !isWithin(own, path) && restored.length === 0);
  return new Map(others.map((file) => [file.path, { reason: REASONS.otherConversion, folder: file.folder }]));
}
