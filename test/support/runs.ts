/** Small run folders as each instrument writes them. No two files of reads have the same content. */
import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { writeBam } from './bam';

const hex = (seed: string) => createHash('sha256').update(seed).digest('hex');
const uuid = (seed: string) => hex(seed).replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');

export function writeFileIn(folder: string, name: string, content: string | Buffer = '') {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

/** The header of read `n` in each family's style. Mates agree on their ids. */
export const HEADERS = {
  illumina: (n, mate) => `M01234:42:000000000-TESTS:1:1101:${1000 + n}:2000 ${mate}:N:0:1`,
  nanopore: (n, _mate, seed) => `${uuid(`${seed} ${n}`)} ch=${n + 1} start_time=2025-03-04T10:20:00Z`,
  pacbio: (n) => `m84001_250304_101500_s1/${100 + n}/ccs`,
  ionTorrent: (n) => `QX7TK:00012:${String(n).padStart(5, '0')}`,
  mgi: (n, mate) => `V350012345L1C001R001${String(n).padStart(8, '0')}/${mate}`,
  aviti: (n, mate) => `AV230001:Run7:2412345678:1:10102:${1000 + n}:0001 ${mate}:N:0:ACGT`,
  unknown: (n) => `read-${n}`,
};

/** The mate is taken from the name unless given. `tags` follow each header. */
export function writeReads(
  folder: string,
  name: string,
  {
    style = 'illumina',
    reads = 5,
    tags = '',
    mate = /(_R2(_\d+)?|_2)\.\w+(\.gz)?$/i.test(name) ? 2 : 1,
  } = {},
) {
  const seed = join(folder, name);
  const text = Array.from({ length: reads }, (_, n) => {
    const bases = hex(`${seed} bases ${n}`).replace(/./g, (digit) => 'ACGT'[parseInt(digit, 16) % 4]);
    return `@${HEADERS[style](n, mate, seed)}${tags}\n${bases}\n+\n${'I'.repeat(bases.length)}\n`;
  }).join('');
  return writeFileIn(folder, name, /\.gz$/i.test(name) ? gzipSync(text) : text);
}

/**
 * `barcodes` maps each barcode to its alias, or to null where no sheet was loaded; an empty map is a run
 * without barcodes. With `batches: 0` and `finished: false`, `writeBatch` and `finish` play the run out.
 */
export function writeMinknowRun(
  parent: string,
  {
    barcodes = { barcode01: null, barcode02: null } as Record<string, string | null>,
    batches = 2,
    reads = 5,
    finished = true,
    pooled = false,
    bam = false,
    flowCell = 'FAX12345',
    /** Another use of the same flow cell is another run. */
    use = flowCell as string,
    library = 'Ward-7',
    productCode = 'FLO-MIN114',
    kit = 'SQK-RBK114-24',
    /** The day it started; it ends on the next. */
    day = '2025-03-04',
    /** For samples that differ in yield. */
    readsOf = undefined as ((label: string) => number) | undefined,
  } = {},
) {
  const stamp = `${day.replaceAll('-', '')}_1015`;
  const nextDay = new Date(Date.parse(day) + 86_400_000).toISOString().slice(0, 10);
  const [protocol, run] = [uuid(`protocol ${use}`), hex(`run ${use}`).slice(0, 40)];
  const ids = `${protocol.slice(0, 8)}_${run.slice(0, 8)}`;
  const folder = pooled ? parent : join(parent, `${stamp}_MN40001_${flowCell}_${protocol.slice(0, 8)}`);
  const entries = Object.entries(barcodes);
  let written = 0;
  mkdirSync(folder, { recursive: true });

  const writeOne = (verdict, barcode, label, batch) => {
    const stem = [flowCell, verdict, label, ids, batch].filter((part) => part !== '').join('_');
    const tags = ` runid=${run} flow_cell_id=${flowCell} sample_id=${library}${barcode && ` barcode=${barcode}`}`;
    if (bam) writeBam(join(folder, `bam_${verdict}`, label, `${stem}.bam`), { names: [uuid(stem)] });
    written++;
    return writeReads(join(folder, `fastq_${verdict}`, label), `${stem}.fastq.gz`, {
      style: 'nanopore',
      tags,
      reads: readsOf?.(label) ?? reads,
    });
  };
  /** Returns the files that should be sent. */
  const writeBatch = (batch: number) => {
    writeFileIn(folder, `pod5/${flowCell}_${ids}_${batch}.pod5`, 'signal');
    if (entries.length > 0) writeOne('pass', 'unclassified', 'unclassified', batch);
    return (entries.length > 0 ? entries : [['', null]]).map(([barcode, alias]) => {
      writeOne('fail', barcode, alias ?? barcode, batch);
      return writeOne('pass', barcode, alias ?? barcode, batch);
    });
  };
  const finish = () => {
    const named = entries.filter(([, alias]) => alias);
    const common = `${protocol},MN40001,${flowCell},${library},Routine,${productCode},${kit}`;
    const heading =
      'protocol_run_id,position_id,flow_cell_id,sample_id,experiment_id,flow_cell_product_code,kit';
    const rows = named.map(
      ([barcode, alias]) =>
        `${common},${barcode},${alias},${alias === 'Blank' ? 'negative_control' : 'test_sample'}`,
    );
    const sheet = named.length > 0 ? [`${heading},barcode,alias,type`, ...rows] : [heading, common];
    writeFileIn(
      folder,
      `sample_sheet_${flowCell}_${stamp}_${protocol.slice(0, 8)}.csv`,
      `${sheet.join('\n')}\n`,
    );
    const summary = {
      instrument: 'MN40001',
      position: '',
      flow_cell_id: flowCell,
      sample_id: library,
      protocol_group_id: 'Routine',
      protocol: `sequencing/sequencing_MIN114_DNA_e8_2_400K:${productCode}:${kit}:400`,
      protocol_run_id: protocol,
      acquisition_run_id: run,
      started: `${day}T10:15:07.120000+00:00`,
      acquisition_stopped: `${nextDay}T10:15:09.000000+00:00`,
      processing_stopped: `${nextDay}T10:16:00.000000+00:00`,
      basecalling_enabled: 1,
      fastq_files_in_final_dest: written,
      fastq_files_in_fallback: 0,
    };
    const text = Object.entries(summary).map(([key, value]) => `${key}=${value}\n`);
    return writeFileIn(folder, `final_summary_${flowCell}_${ids}.txt`, text.join(''));
  };
  const files = Array.from({ length: batches }, (_, batch) => writeBatch(batch)).flat();
  if (finished) finish();
  return { folder, id: `${flowCell}_${run.slice(0, 8)}`, files, writeBatch, finish };
}

const JOB_INFO =
  '<?xml version="1.0"?>\n<AnalysisJobInfo><Error /><CompletionTime>2025-03-05T08:00:00Z</CompletionTime></AnalysisJobInfo>\n';

/** For each system: its serial, and the FASTQ folder, sheet and end markers of analysis `n`. */
export const ILLUMINA_SYSTEMS = {
  miseq: () => ['M01234', 'Data/Intensities/BaseCalls', 'SampleSheet.csv', ['CompletedJobInfo.xml']],
  miniseq: (n) => {
    const at = `Alignment_${n}/2025030${n === 1 ? 5 : 6}_0700${String(n).padStart(2, '0')}`;
    return [
      'MN01234',
      `${at}/Fastq`,
      `${at}/SampleSheetUsed.csv`,
      [`${n === 1 ? '.' : at}/CompletedJobInfo.xml`],
    ];
  },
  nextseq2000: (n) => [
    'VH01234',
    `Analysis/${n}/Data/fastq`,
    `Analysis/${n}/Data/SampleSheet.csv`,
    [`Analysis/${n}/CopyComplete.txt`],
  ],
  i100: (n) => [
    'SH01234',
    `Analysis/${n}/Data/BCLConvert/fastq`,
    `Analysis/${n}/inputs/SampleSheet.csv`,
    dragenMarkers(n),
  ],
  novaseqX: (n) => [
    'LH01234',
    `Analysis/${n}/Data/BCLConvert/fastq`,
    `Analysis/${n}/Data/BCLConvert/SampleSheet.csv`,
    dragenMarkers(n),
  ],
  bclConvert: () => [
    'A01234',
    'converted',
    'converted/Reports/SampleSheet.csv',
    ['converted/Logs/FastqComplete.txt'],
  ],
  bcl2fastq: () => [
    'NB501234',
    'Data/Intensities/BaseCalls/Virology',
    'SampleSheet.csv',
    ['Data/Intensities/BaseCalls/Stats/Stats.json'],
  ],
};
const dragenMarkers = (n) => [
  `Analysis/${n}/Data/Secondary_Analysis_Complete.txt`,
  `Analysis/${n}/CopyComplete.txt`,
];

/** Call it again with a higher `analysis` for a requeue. */
export function writeIlluminaRun(
  parent: string,
  {
    system = 'miseq',
    samples = ['CSF-1', 'CSF-2', 'NTC'],
    lanes = [1],
    paired = true,
    analysis = 1,
    finished = true,
    number = 42,
    name = 'Ward 7',
    reads = 5,
  } = {},
) {
  const [serial, fastqs, sheet, markers] = ILLUMINA_SYSTEMS[system](analysis);
  const id = `250304_${serial}_${String(number).padStart(4, '0')}_000000000-TESTS`;
  const folder = join(parent, id);
  const cycles = ['N', 'Y', ...(paired ? ['N'] : [])].map(
    (isIndex, at) => `<Read Number="${at + 1}" NumCycles="64" IsIndexedRead="${isIndex}" />`,
  );
  writeFileIn(
    folder,
    'RunInfo.xml',
    `<?xml version="1.0"?>\n<RunInfo><Run Id="${id}" Number="${number}"><Flowcell>000000000-TESTS</Flowcell><Instrument>${serial}</Instrument><Reads>${cycles.join('')}</Reads></Run></RunInfo>\n`,
  );
  writeFileIn(folder, 'RTAComplete.txt', 'RTA completed');
  writeFileIn(folder, 'Data/Intensities/BaseCalls/L001/C1.1/s_1_1101.bcl', 'raw');
  const top = fastqs.startsWith('Analysis')
    ? [
        '[Header]',
        'FileFormatVersion,2',
        `RunName,${name}`,
        '[Reads]',
        'Read1Cycles,64',
        paired ? 'Read2Cycles,64' : '',
        '[BCLConvert_Data]',
      ]
    : ['[Header]', `Experiment Name,${name}`, '[Reads]', '64', paired ? '64' : '', '[Data]'];
  const rows = samples.map(
    (sample, at) =>
      `${sample},${hex(`${at}`)
        .slice(0, 8)
        .replace(/./g, (digit) => 'ACGT'[parseInt(digit, 16) % 4])}`,
  );
  writeFileIn(folder, sheet, [...top, 'Sample_ID,index', ...rows, ''].join('\r\n'));

  const write = (sample, at, kinds) =>
    lanes.flatMap((lane) =>
      kinds.map((kind) =>
        writeReads(join(folder, fastqs), `${sample}_S${at}_L00${lane}_${kind}_001.fastq.gz`, { reads }),
      ),
    );
  const mates = paired ? ['R1', 'R2'] : ['R1'];
  const files = samples.flatMap((sample, at) => write(sample, at + 1, mates));
  write('Undetermined', 0, mates);
  write(samples[0], 1, ['I1']);
  const finish = () =>
    markers.map((marker) => writeFileIn(folder, marker, marker.endsWith('.xml') ? JOB_INFO : '{}'));
  if (finished) finish();
  return { folder, id, fastqFolder: join(folder, fastqs), sheet: join(folder, sheet), files, finish };
}

/** A Revio run. Each cell maps its barcodes to their samples' names. */
export function writePacbioRun(
  parent: string,
  {
    cells = [{ bc2001: 'Isolate-1', bc2002: 'Isolate-2' }] as Record<string, string>[],
    finished = true,
  } = {},
) {
  const id = 'r84001_20250304_101000';
  const folder = join(parent, id);
  const finishers = cells.map((samples, at) => {
    const [cell, movie] = [join(folder, `1_${'ABCD'[at]}01`), `m84001_250304_1${at}1500_s${at + 1}`];
    const bam = (name) => {
      writeBam(join(cell, name), {
        names: [`${movie}/100/ccs`],
        header: '@HD\tVN:1.6\n@RG\tID:1\tPL:PACBIO\n',
      });
      writeFileIn(cell, `${name}.pbi`, 'index');
      return name;
    };
    const listed = [...Object.keys(samples), 'unassigned'].flatMap((barcode) =>
      ['hifi_reads', 'fail_reads'].map((kind) => bam(`${kind}/${movie}.${kind}.${barcode}.bam`)),
    );
    bam(`metadata/${movie}.sequencing_control.subreads.bam`);
    const named = Object.entries(samples).map(
      ([barcode, name]) =>
        `<s:BioSample Name="${name}"><s:DNABarcodes><s:DNABarcode Name="${barcode}--${barcode}"/></s:DNABarcodes></s:BioSample>`,
    );
    writeFileIn(
      cell,
      `metadata/${movie}.metadata.xml`,
      `<Model xmlns:s="urn:s"><RunDetails><TimeStampedName>${id}</TimeStampedName><Name>Isolates</Name></RunDetails>${named.join('')}</Model>`,
    );
    return () => writeFileIn(cell, `metadata/${movie}.transferdone`, listed.join('\n'));
  });
  if (finished) for (const finish of finishers) finish();
  return { folder, id, finishCell: (at: number) => finishers[at]() };
}

export function writeIonTorrentRun(parent: string) {
  const folder = join(parent, 'Auto_user_S5-0001-12');
  for (const stem of [
    'IonXpress_001_rawlib.basecaller',
    'IonXpress_001_rawlib',
    'IonXpress_002_rawlib.basecaller',
    'nomatch_rawlib.basecaller',
  ])
    writeBam(join(folder, `${stem}.bam`), { names: [HEADERS.ionTorrent(1)] });
  return { folder };
}

export function writeMgiRun(parent: string, { paired = true } = {}) {
  const id = 'V350012345';
  const folder = join(parent, id);
  for (const barcode of ['1', '2', 'undecoded'])
    for (const mate of paired ? [1, 2] : [1])
      writeReads(folder, `L01/${id}_L01_${barcode}${paired ? `_${mate}` : ''}.fq.gz`, { style: 'mgi', mate });
  return { folder, id };
}

export function writeAvitiRun(parent: string, { finished = true } = {}) {
  const folder = join(parent, '20250304_AV230001_Run7');
  writeFileIn(
    folder,
    'RunParameters.json',
    JSON.stringify({ RunName: 'Run7', Date: '2025-03-04T10:15:00Z' }),
  );
  writeFileIn(folder, 'RunUploaded.json', '{}');
  for (const sample of ['Stools/Stool-1', 'Stools/Stool-2', 'Unassigned'])
    for (const mate of [1, 2])
      writeReads(folder, `Samples/${sample}/${sample.split('/').at(-1)}_R${mate}.fastq.gz`, {
        style: 'aviti',
      });
  const finish = () => writeFileIn(folder, 'RunStats.json', '{"NumPolonies":30}');
  if (finished) finish();
  return { folder, finish };
}
