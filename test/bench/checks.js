// Times full checks against `seqkit stats -a -j 2` on the same gzip files. Usage: checks.js [megabytes per file]
import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync, gzipSync } from 'node:zlib';
import { build } from 'vite';
import { buildPart } from '../../scripts/lib/build.js';

const REAL = '/usr/share/doc/seqkit-examples/tests';
const TARGET = 1.5;
const ROUNDS = 3;
const megabytes = Number(process.argv[2] ?? 250);
const dir = mkdtempSync(join(tmpdir(), 'readlift-bench-'));

/** Real reads, repeated to about this much text. */
function repeated(source, name, size) {
  const text = gunzipSync(readFileSync(join(REAL, source)));
  const member = gzipSync(text);
  const path = join(dir, name);
  for (let written = 0; written < size * 1e6; written += text.length) appendFileSync(path, member);
  return path;
}

/** The whole process is timed, with its start. */
function timed(...command) {
  const script = 'TIMEFORMAT="%R %U %S"; time "$@"';
  const env = { ...process.env, LC_ALL: 'C' };
  const run = spawnSync('bash', ['-c', script, 'bash', ...command], { encoding: 'utf8', env });
  if (run.status !== 0) throw new Error(run.stderr);
  const [wall, user, system] = run.stderr.trim().split('\n').at(-1).split(' ').map(Number);
  return { wall, cpu: user + system, output: run.stdout };
}

const median = (runs) => runs.toSorted((a, b) => a.wall - b.wall)[runs.length >> 1];
const seconds = ({ wall, cpu }) => `${wall.toFixed(2)} s (CPU ${cpu.toFixed(2)} s)`;
const ours = (...args) => [process.execPath, join(dir, 'node', 'run.js'), ...args];

function compare(label, source) {
  const paths = ['a', 'b'].map((name) => repeated(source, `${label}-${name}.fq.gz`, megabytes));
  const rounds = Array.from({ length: ROUNDS }, () => [
    timed(...ours('check', ...paths)),
    timed('seqkit', 'stats', '-a', '-j', '2', '-T', ...paths),
  ]);
  const [readlift, seqkit] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
  const result = JSON.parse(readlift.output);
  const theirBases = Number(seqkit.output.split('\n')[1].split('\t')[4]);
  if (result.bases !== 2 * theirBases) throw new Error('The two programs counted different bases.');
  const smaller = ['c', 'd'].map((name) => repeated(source, `${label}-${name}.fq.gz`, megabytes / 5));
  const small = JSON.parse(timed(...ours('check', ...smaller)).output);
  const ratio = readlift.wall / seqkit.wall;
  console.log(`${label} reads: 2 gzip files of ${Math.round(statSync(paths[0]).size / 1e6)} MB`);
  console.log(`  Readlift ${seconds(readlift)}, seqkit ${seconds(seqkit)}`);
  console.log(`  ${ratio.toFixed(2)} times seqkit's time (target ${TARGET})`);
  console.log(
    `  Peak memory ${result.peakMib} MiB, of which ${result.idleMib} before checking; ${small.peakMib} MiB on a fifth of the data`,
  );
  if (ratio > TARGET) process.exitCode = 1;
}

function probe(count) {
  const lines = gunzipSync(readFileSync(join(REAL, 'nanopore.fq.gz')))
    .toString()
    .split('\n');
  const content = gzipSync(`${lines.slice(0, 40).join('\n')}\n`);
  const folder = mkdtempSync(join(dir, 'small-'));
  for (let index = 0; index < count; index++) writeFileSync(join(folder, `${index}.fq.gz`), content);
  console.log(
    `Probing ${count} files of ${content.length} bytes: ${seconds(timed(...ours('probe', folder)))}`,
  );
}

try {
  console.log(execFileSync('seqkit', ['version'], { encoding: 'utf8' }).trim());
  await buildPart(dir, 'worker');
  await build({
    configFile: false,
    logLevel: 'warn',
    publicDir: false,
    ssr: { noExternal: true },
    build: {
      ssr: fileURLToPath(new URL('checks.run.ts', import.meta.url)),
      outDir: join(dir, 'node'),
      emptyOutDir: false,
      rolldownOptions: { output: { entryFileNames: 'run.js' } },
    },
  });
  compare('Short', 'Illimina1.8.fq.gz');
  compare('Long', 'pcs109_5k.fq.gz');
  probe(20_000);
} finally {
  rmSync(dir, { recursive: true, force: true });
}
