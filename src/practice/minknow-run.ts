/** Plays a MinION: a run folder that fills with batches of random and host reads, and ends as MinKNOW ends one. */
import { mkdir, rename, rmdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { hostFragment } from './made-up-host';
import { seededRandom } from './seeded-random';

const DEVICE = 'MN00123';
const EXPERIMENT = 'Practice';
const LIBRARY = 'Practice-run';
const PRODUCT_CODE = 'FLO-MIN114';
const KIT = 'SQK-RBK114-24';

const SAMPLES = [
  { barcode: 'barcode01', alias: 'Practice-01', type: 'test_sample', reads: 90, gc: 0.51, host: 0.6 },
  { barcode: 'barcode02', alias: 'Practice-02', type: 'test_sample', reads: 55, gc: 0.33, host: 0.9 },
  { barcode: 'barcode03', alias: 'Practice-03', type: 'test_sample', reads: 120, gc: 0.66, host: 0.3 },
  { barcode: 'barcode04', alias: 'NTC', type: 'negative_control', reads: 3, gc: 0.45, host: 0 },
];
const UNCLASSIFIED = { barcode: 'unclassified', alias: 'unclassified', reads: 12, gc: 0.5, host: 0.5 };
const VERDICTS = [
  { verdict: 'pass', share: 1, quality: 14 },
  { verdict: 'fail', share: 0.1, quality: 3 },
];

type MinknowOptions = {
  /** Decides the flow cell and every read. Not 0. */
  seed: number;
  batches?: number;
  /** The time between batches. */
  paceMs?: number;
};

type Random = () => number;
type Run = { folder: string; flowCell: string; protocolId: string; id: string; tag: string; started: Date };

/** Answers once the first batch is in place. */
export async function startMinknowRun(
  parent: string,
  { seed, batches = 15, paceMs = 4000 }: MinknowOptions,
): Promise<{ folder: string; finished: Promise<void> }> {
  const random = seededRandom(seed);
  const run = newRun(parent, random);
  let files = await writeBatch(run, 0, random);

  async function carryOn(): Promise<void> {
    for (let batch = 1; batch < batches; batch++) {
      await sleep(paceMs);
      files += await writeBatch(run, batch, random);
    }
    await place(
      run,
      `sample_sheet_${run.flowCell}_${stampOf(run.started)}_${shortId(run.protocolId)}.csv`,
      sheetOf(run),
    );
    await place(run, `final_summary_${run.flowCell}_${run.tag}.txt`, summaryOf(run, files));
    await rmdir(join(run.folder, 'tmp'));
  }
  return { folder: run.folder, finished: carryOn() };
}

function newRun(parent: string, random: Random): Run {
  const [protocolId, id] = [uuid(random), draw(random, HEX, 40)];
  const flowCell = `F${draw(random, 'ABCDEFGHJKLMNPQRSTUVWXYZ', 2)}${draw(random, '0123456789', 5)}`;
  const started = new Date();
  const name = [stampOf(started), DEVICE, flowCell, shortId(protocolId)].join('_');
  const tag = `${shortId(protocolId)}_${shortId(id)}`;
  return { folder: join(parent, EXPERIMENT, LIBRARY, name), flowCell, protocolId, id, tag, started };
}

/** Gives the number of files written. */
async function writeBatch(run: Run, batch: number, random: Random): Promise<number> {
  // Pores wear out, so each batch is smaller than the last.
  const vigour = 0.88 ** batch;
  let files = 0;
  for (const { barcode, alias, reads, ...makeUp } of [...SAMPLES, UNCLASSIFIED]) {
    for (const { verdict, share, quality } of VERDICTS) {
      const tags = `runid=${run.id} start_time=${new Date().toISOString()} flow_cell_id=${run.flowCell} protocol_group_id=${EXPERIMENT} sample_id=${LIBRARY} barcode=${barcode} barcode_alias=${alias}`;
      const count = Math.ceil(reads * share * vigour * (0.8 + 0.4 * random()));
      const text = Array.from({ length: count }, () => readOf(random, tags, makeUp, quality)).join('');
      const name = `${[run.flowCell, verdict, alias, run.tag, batch].join('_')}.fastq.gz`;
      await place(run, join(`fastq_${verdict}`, alias, name), await promisify(gzip)(text));
      files++;
    }
  }
  return files;
}

function readOf(
  random: Random,
  tags: string,
  { gc, host }: { gc: number; host: number },
  quality: number,
): string {
  const length = Math.floor(200 + 3000 * random() * random());
  const fragment = random() < host ? hostFragment(random(), length) : '';
  let [bases, qualities] = ['', ''];
  for (let at = 0; at < length; at++) {
    bases += fragment.charAt(at) || draw(random, random() < gc ? 'GC' : 'AT', 1);
    qualities += String.fromCharCode(33 + quality + Math.floor(random() * quality));
  }
  return `@${uuid(random)} ch=${String(1 + Math.floor(random() * 512))} ${tags}\n${bases}\n+\n${qualities}\n`;
}

function sheetOf({ protocolId, flowCell }: Run): string {
  const common = [protocolId, DEVICE, flowCell, LIBRARY, EXPERIMENT, PRODUCT_CODE, KIT];
  return [
    'protocol_run_id,position_id,flow_cell_id,sample_id,experiment_id,flow_cell_product_code,kit,barcode,alias,type',
    ...SAMPLES.map(({ barcode, alias, type }) => [...common, barcode, alias, type].join(',')),
    '',
  ].join('\n');
}

function summaryOf({ flowCell, protocolId, id, started }: Run, files: number): string {
  const now = new Date().toISOString();
  return Object.entries({
    instrument: DEVICE,
    position: '',
    flow_cell_id: flowCell,
    sample_id: LIBRARY,
    protocol_group_id: EXPERIMENT,
    protocol: `sequencing/sequencing_MIN114_DNA_e8_2_400K:${PRODUCT_CODE}:${KIT}:400`,
    protocol_run_id: protocolId,
    acquisition_run_id: id,
    started: started.toISOString(),
    acquisition_stopped: now,
    processing_stopped: now,
    basecalling_enabled: 1,
    fastq_files_in_final_dest: files,
    fastq_files_in_fallback: 0,
  })
    .map(([key, value]) => `${key}=${String(value)}\n`)
    .join('');
}

/** As MinKNOW does, a file is written in tmp and moved into place when it is closed. */
async function place({ folder }: Run, name: string, content: string | Buffer): Promise<void> {
  const [open, closed] = [join(folder, 'tmp', `${basename(name)}.tmp`), join(folder, name)];
  for (const path of [open, closed]) await mkdir(dirname(path), { recursive: true });
  await writeFile(open, content);
  await rename(open, closed);
}

const HEX = '0123456789abcdef';
const shortId = (id: string): string => id.slice(0, 8);
const uuid = (random: Random): string => [8, 4, 4, 4, 12].map((size) => draw(random, HEX, size)).join('-');
const stampOf = (time: Date): string =>
  time.toISOString().slice(0, 16).replace(/[-:]/g, '').replace('T', '_');

function draw(random: Random, letters: string, count: number): string {
  let text = '';
  while (text.length < count) text += letters.charAt(Math.floor(random() * letters.length));
  return text;
}
