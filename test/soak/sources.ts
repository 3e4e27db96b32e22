/** The reads of each layout. They are made once, and then written step by step for every schedule. */
import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { hostFragment } from '../../src/practice/made-up-host';
import { fastqText, MIB, writeFastq, writePair } from '../support/reads';
import { writeIlluminaRun, writeMinknowRun } from '../support/runs';
import { ownedDir } from '../support/scratch';
import { filesUnder } from '../support/staging';
import { BATCHES, drawsOf, type Layout } from './schedule';

export type Read = { header: string; bases: string; qualities: string; isHost: boolean };
export type ReadsFile = { name: string; bytes: Buffer; reads: Read[] };
/** Its files are in the order in which they are joined. */
export type Sample = { name: string; files: ReadsFile[] };
export type Run = ReturnType<typeof beginRun>;

/** Bytes to add to the end of files. */
type Step = [path: string, bytes: Buffer][];
type Script = { folder: string; samples: Sample[]; steps: Step[] };

const [FIRST, SECOND, WITHOUT_READS] = ['Jane-Doe', 'Omar-Haddad', 'Li-Wenxiu'];
/** All of its reads are the host's. */
const CONTROL = 'Blank';
/** The patients, the ward, the instruments and the flow cells, as the runs' names, sheets and headers have them. */
export const IDENTIFYING = /Jane.?Doe|Haddad|Wenxiu|Ward.7|FAX12345|MN40001|M01234|0-TESTS/i;

/** Keeps the instrument's headers, and gives each read bases of its own, or for every fourth the host's. */
function refill(path: string, sample: string, length = 150): ReadsFile {
  const name = basename(path);
  const headers = gunzipSync(readFileSync(path)).toString().match(/^@.*/gm);
  const lines = fastqText({ seed: name, reads: headers.length, length }).toString().split('\n');
  const { random } = drawsOf(name);
  const reads = headers.map((header, at) => {
    const isHost = sample === CONTROL || at % 4 === 1;
    const bases = isHost ? hostFragment(random(), length) : lines[4 * at + 1];
    return { header, bases, qualities: lines[4 * at + 3], isHost };
  });
  const text = reads.map(({ header, bases, qualities }) => `${header}\n${bases}\n+\n${qualities}\n`);
  const bytes = gzipSync(text.join(''), { level: 1 });
  writeFileSync(path, bytes);
  return { name, bytes, reads };
}

/** Takes what has been written in `dir` out of it. */
function take(dir: string): Step {
  return filesUnder(dir).map((path) => {
    const bytes = readFileSync(path);
    rmSync(path);
    return [relative(dir, path), bytes];
  });
}

function minknow(dir: string, isLarge: boolean): Script {
  const samples: Sample[] = [FIRST, SECOND, CONTROL, WITHOUT_READS].map((name) => ({ name, files: [] }));
  const isBig = (name: string) => isLarge && name === FIRST;
  const run = writeMinknowRun(dir, {
    barcodes: Object.fromEntries(samples.map(({ name }, at) => [`barcode0${at + 1}`, name])),
    batches: 0,
    finished: false,
    readsOf: (name) => (isBig(name) ? 4200 : 24),
  });
  const steps = [take(dir)];
  for (let batch = 0; batch < BATCHES; batch++) {
    for (const [at, path] of run.writeBatch(batch).entries()) {
      const { name, files } = samples[at];
      if (name === WITHOUT_READS || (name === CONTROL && batch > 0)) rmSync(path);
      else files.push(refill(path, name, isBig(name) ? 1000 : 150));
    }
    steps.push(take(dir));
  }
  // The summary counts the files that the sequencer wrote.
  const summary = run.finish();
  const count = steps.flat().filter(([path]) => path.endsWith('.fastq.gz')).length;
  writeFileSync(summary, readFileSync(summary, 'utf8').replace(/(?<=in_final_dest=)\d+/, String(count)));
  return { folder: relative(dir, run.folder), samples, steps: [...steps, take(dir)] };
}

/** Its files of reads grow in place, and are cut short until the last batch. */
function illumina(dir: string): Script {
  const names = [FIRST, SECOND];
  const run = writeIlluminaRun(dir, { samples: names, lanes: [1, 2], reads: 24, finished: false });
  const samples = names.map((name) => ({
    name,
    files: run.files.filter((path) => basename(path).startsWith(name)).map((path) => refill(path, name)),
  }));
  const all = take(dir);
  const growing = all.filter(([path]) => path.endsWith('.fastq.gz'));
  const cut = (bytes: Buffer, batch: number) => Math.floor((bytes.length * batch) / BATCHES);
  const batches = Array.from({ length: BATCHES }, (_, batch): Step =>
    growing.map(([path, bytes]) => [path, bytes.subarray(cut(bytes, batch), cut(bytes, batch + 1))]),
  );
  run.finish();
  const steps = [all.filter((file) => !growing.includes(file)), ...batches, take(dir)];
  return { folder: relative(dir, run.folder), samples, steps };
}

/** `sizes` has the bytes of each sample's one file, or null for a small pair. */
function loose(dir: string, sizes: Record<string, number | null>): Script {
  const samples = Object.entries(sizes).map(([name, bytes]) => {
    const paths = bytes
      ? [writeFastq(join(dir, `${name}.fastq`), { bytes, seed: name })]
      : writePair(dir, name, { seed: name });
    return {
      name,
      files: paths.map((path) => ({ name: basename(path), bytes: readFileSync(path), reads: [] })),
    };
  });
  return { folder: '', samples, steps: [take(dir)] };
}

const WRITERS: Record<Layout, (dir: string) => Script> = {
  pair: (dir) => loose(dir, { A: null }),
  pairs: (dir) => loose(dir, { A: null, B: null }),
  'two parts': (dir) => loose(dir, { small: 30_000, large: 9 * MIB }),
  'three parts': (dir) => loose(dir, { small: 30_000, larger: 17 * MIB }),
  illumina,
  minknow: (dir) => minknow(dir, false),
  'large minknow': (dir) => minknow(dir, true),
};
const scripts = new Map<Layout, Script>();

function scriptOf(layout: Layout): Script {
  if (!scripts.has(layout)) {
    const { path } = ownedDir();
    scripts.set(layout, WRITERS[layout](path));
    rmSync(path, { recursive: true });
  }
  return scripts.get(layout);
}

export const samplesOf = (layout: Layout) => scriptOf(layout).samples;

/** Writes what an instrument does before it has any reads. Loose files are there at once. */
export function beginRun(reads: string, layout: Layout) {
  const { folder, samples, steps } = scriptOf(layout);
  let done = 0;
  function grow() {
    for (const [path, bytes] of steps[done++]) {
      mkdirSync(dirname(join(reads, path)), { recursive: true });
      appendFileSync(join(reads, path), bytes);
    }
  }
  mkdirSync(join(reads, folder), { recursive: true });
  grow();
  return {
    /** Below `reads`; empty for loose files. */
    folder,
    samples,
    grow,
    hasWritten: (batch = 0) => done > batch + 1 || done === steps.length,
    finish() {
      while (done < steps.length) grow();
    },
  };
}
