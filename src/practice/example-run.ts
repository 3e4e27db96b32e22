import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { hostFragment, otherStrand } from './made-up-host';
import { seededRandom } from './seeded-random';

const INSTRUMENT = 'M00123';
const RUN_NUMBER = '42';
const FLOW_CELL = '000000000-PRACT';
const RUN_ID = `250114_${INSTRUMENT}_00${RUN_NUMBER}_${FLOW_CELL}`;
const CYCLES = 151;

const SAMPLES = [
  { name: 'Practice-01', index: 'TAAGGCGA', index2: 'CTCTCTAT', pairs: 2400, gc: 0.51, host: 0.6 },
  { name: 'Practice-02', index: 'CGTACTAG', index2: 'TATCCTCT', pairs: 1800, gc: 0.33, host: 0.9 },
  { name: 'Practice-03', index: 'AGGCAGAA', index2: 'GTAAGGAG', pairs: 3000, gc: 0.66, host: 0.3 },
  { name: 'NTC', index: 'TCCTGAGC', index2: 'ACTGCATA', pairs: 40, gc: 0.45, host: 0 },
];

const RUN_INFO = `<?xml version="1.0"?>
<RunInfo Version="2">
  <Run Id="${RUN_ID}" Number="${RUN_NUMBER}">
    <Flowcell>${FLOW_CELL}</Flowcell>
    <Instrument>${INSTRUMENT}</Instrument>
    <Date>250114</Date>
    <Reads>
      <Read NumCycles="${String(CYCLES)}" Number="1" IsIndexedRead="N" />
      <Read NumCycles="8" Number="2" IsIndexedRead="Y" />
      <Read NumCycles="8" Number="3" IsIndexedRead="Y" />
      <Read NumCycles="${String(CYCLES)}" Number="4" IsIndexedRead="N" />
    </Reads>
    <FlowcellLayout LaneCount="1" SurfaceCount="2" SwathCount="1" TileCount="14" />
  </Run>
</RunInfo>
`;

const COMPLETED_JOB_INFO = `<?xml version="1.0"?>
<AnalysisJobInfo>
  <StartTime>2025-01-15T09:02:11</StartTime>
  <CompletionTime>2025-01-15T09:14:37</CompletionTime>
  <Workflow><Analysis>GenerateFASTQ</Analysis></Workflow>
</AnalysisJobInfo>
`;

const SAMPLE_SHEET = [
  ...[
    '[Header]',
    'IEMFileVersion,5',
    'Experiment Name,Practice run',
    'Date,2025-01-14',
    'Workflow,GenerateFASTQ',
  ],
  ...['Application,FASTQ Only', 'Instrument Type,MiSeq', '', '[Reads]', CYCLES, CYCLES, '', '[Data]'],
  'Sample_ID,Sample_Name,index,index2,Description',
  ...SAMPLES.map(({ name, index, index2 }) => `${name},${name},${index},${index2},Generated reads`),
  '',
].join('\r\n');

/** Writes a small MiSeq run of random and host reads inside `dir`, the same each time, and returns its folder. */
export async function writeExampleRun(dir: string): Promise<string> {
  const run = join(dir, RUN_ID);
  await place(join(run, 'RunInfo.xml'), RUN_INFO);
  await place(join(run, 'SampleSheet.csv'), SAMPLE_SHEET);
  for (const [position, sample] of SAMPLES.entries()) {
    for (const mate of [1, 2]) {
      const name = `${sample.name}_S${String(position + 1)}_L001_R${String(mate)}_001.fastq.gz`;
      await place(
        join(run, 'Data', 'Intensities', 'BaseCalls', name),
        await promisify(gzip)(fastqOf(sample, position + 1, mate)),
      );
    }
  }
  await place(join(run, 'CompletedJobInfo.xml'), COMPLETED_JOB_INFO);
  return run;
}

/** Leaves a file that is already right untouched, since it may be on its way up. */
async function place(path: string, content: string | Buffer): Promise<void> {
  const existing = await readFile(path).catch(() => null);
  if (existing?.equals(Buffer.from(content))) return;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(`${path}.tmp`, content);
  await rename(`${path}.tmp`, path);
}

function fastqOf({ pairs, gc, host }: (typeof SAMPLES)[number], sampleNumber: number, mate: number): string {
  // Mates share the clusters' seed, so they agree on positions, lengths and fragments.
  const cluster = seededRandom(sampleNumber);
  const random = seededRandom(100 * sampleNumber + mate);
  let text = '';
  for (let read = 0; read < pairs; read++) {
    const position = [
      1101 + Math.floor((14 * read) / pairs),
      2000 + Math.floor(cluster() * 26_000),
      1000 + read * 9,
    ];
    const insert = 80 + Math.floor(cluster() * 300);
    const length = Math.min(CYCLES, insert);
    const fragment = cluster() < host ? hostFragment(cluster(), insert) : '';
    const strand = mate === 1 ? fragment : otherStrand(fragment);
    let [bases, qualities] = ['', ''];
    for (let cycle = 0; cycle < length; cycle++) {
      bases += strand.charAt(cycle) || (random() < gc ? 'GC' : 'AT').charAt(Math.floor(random() * 2));
      qualities += String.fromCharCode(33 + 38 - Math.floor(random() ** 3 * (4 + cycle / 8)));
    }
    const name = [INSTRUMENT, RUN_NUMBER, FLOW_CELL, 1, ...position].join(':');
    text += `@${name} ${[mate, 'N', 0, sampleNumber].join(':')}\n${bases}\n+\n${qualities}\n`;
  }
  return text;
}
