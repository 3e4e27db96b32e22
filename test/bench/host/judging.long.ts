/** How well and how fast reads are judged. A missed target fails its case, after every figure is printed. */
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';
import { expect, test } from 'vitest';
import { assemblyScript } from '../../../scripts/lib/assemblyscript.js';
import { HostJudge } from '../../../src/main/privacy/host/judge';
import { loadTable } from '../../../src/main/privacy/host/table';
import { scratchDir } from '../../support/scratch';
import type { Organism } from './genomes';
import { addedIndex, krakenCommand, SIZES } from './indexes';
import { KINDS, sampleOf, simulator } from './simulate';

test('accuracy', async () => {
  console.info('Accuracy, with the full-size stand-in');
  const judge = new HostJudge(await loadTable((await addedIndex('full size')).table));
  const targets: [Organism, { pairs: number; long: number }][] = [
    ['human', { pairs: 99.99, long: 99 }],
    ['bacteria', { pairs: 99.99, long: 99.99 }],
    ['viruses', { pairs: 99.99, long: 99.99 }],
    ['P. falciparum', { pairs: 99.5, long: 99.5 }],
  ];
  for (const [organism, target] of targets) {
    for (const kind of KINDS) {
      const [next, reads] = [await simulator({ [organism]: 1 }, kind), kind === 'pairs' ? 500_000 : 30_000];
      let wrong = 0;
      for (let done = 0; done < reads; done++) {
        const [read, mate] = next();
        if (judge.isHost(read, 0, read.length, mate) !== (organism === 'human')) wrong++;
      }
      const percent = 100 * (1 - wrong / reads);
      const label = `${organism}, ${kind}`;
      const fate = organism === 'human' ? 'removed' : 'kept';
      console.info(
        `  ${label}: ${percent.toFixed(4)}% ${fate} (all but ${wrong} of ${reads}; target ${target[kind]}%)`,
      );
      expect.soft(percent, label).toBeGreaterThanOrEqual(target[kind]);
    }
  }
});

async function buildJudge(): Promise<string> {
  const outDir = scratchDir();
  await build({
    configFile: false,
    logLevel: 'warn',
    publicDir: false,
    plugins: [assemblyScript()],
    ssr: { noExternal: true },
    build: {
      ssr: fileURLToPath(new URL('judge.run.ts', import.meta.url)),
      outDir,
      emptyOutDir: false,
      rolldownOptions: { output: { entryFileNames: 'judge.mjs' } },
    },
  });
  return join(outDir, 'judge.mjs');
}

function timed(command: string[]) {
  const script = 'TIMEFORMAT="%U %S"; time "$@"';
  const env = { ...process.env, LC_ALL: 'C' };
  const { status, stderr } = spawnSync('bash', ['-c', script, 'bash', ...command], { encoding: 'utf8', env });
  expect({ status, stderr }).toMatchObject({ status: 0 });
  const [user, system] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
  return { seconds: user + system, stderr };
}

test('judging speed', async () => {
  const MEGABASES = 100;
  console.info(
    `Mbp a processor second: one thread, ${MEGABASES} Mbp of plain FASTQ, loading left out; median of three`,
  );
  const [script, kraken] = [await buildJudge(), await krakenCommand()];
  const tables = [];
  for (const size of SIZES) tables.push((await addedIndex(size)).table);

  for (const [organism, target] of [
    ['human', 5],
    ['bacteria', 3],
  ] as const) {
    for (const kind of KINDS) {
      const { paths } = await sampleOf({ [organism]: 1 }, kind, MEGABASES, 'fastq');
      const theirs = () => {
        const { seconds, stderr } = timed([...kraken, ...(kind === 'pairs' ? ['-P'] : []), ...paths]);
        const share = Number(/ classified \(([\d.]+)%/.exec(stderr)[1]) / 100;
        return { seconds: seconds - timed([...kraken, '/dev/null']).seconds, share };
      };
      const ours = (table: string) =>
        JSON.parse(execFileSync(process.execPath, [script, table, ...paths], { encoding: 'utf8' }));
      const rounds = Array.from({ length: 3 }, () => [theirs(), ...tables.map(ours)]);
      // A program that matched nothing, or everything, has not done the work.
      for (const { share } of rounds.flat()) expect(share).toBeCloseTo(organism === 'human' ? 1 : 0, 0);
      const [peer, ...speeds] = rounds[0].map(
        (_, racer) => rounds.map((round) => MEGABASES / round[racer].seconds).sort((a, b) => a - b)[1],
      );
      const figures = speeds.map(
        (speed, at) => `${SIZES[at]} ${speed.toFixed(0)} (${(speed / peer).toFixed(1)} times)`,
      );
      console.info(
        `  ${organism}, ${kind}: Kraken 2 ${peer.toFixed(1)}; ${figures.join('; ')}; target ${target} times`,
      );
      expect.soft(Math.min(...speeds) / peer, `${organism}, ${kind}`).toBeGreaterThanOrEqual(target);
    }
  }
});
