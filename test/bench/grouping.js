/** Times the reading and grouping of 20,000 files, as one Nanopore run and as loose Illumina files. */
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { build } from 'vite';
import { buildPart } from '../../scripts/lib/build.js';
import { root } from '../../scripts/lib/project.js';

const FILES = 20_000;
const LIMIT_MS = 3000;

const LAYOUTS = {
  'A Nanopore run': {
    samples: 96,
    file(n) {
      const barcode = `barcode${String((n % 96) + 1).padStart(2, '0')}`;
      return [
        `fastq_pass/${barcode}/FAX12345_pass_${barcode}_0123abcd_4567abcd_${Math.floor(n / 96)}.fastq.gz`,
        `${String(n).padStart(8, '0')}-0000-4000-8000-000000000000 runid=4567abcd barcode=${barcode}`,
      ];
    },
  },
  'Loose Illumina files': {
    samples: FILES / 8,
    file(n) {
      const [sample, lane, mate] = [(n >> 3) + 1, ((n >> 1) & 3) + 1, (n & 1) + 1];
      return [
        `P${sample}_S${sample}_L00${lane}_R${mate}_001.fastq.gz`,
        `A01234:1:HTESTS:${lane}:1101:${sample}:1 ${mate}:N:0:1`,
      ];
    },
  },
};

const dir = mkdtempSync(join(tmpdir(), 'readlift-bench-'));
try {
  await buildPart(dir, 'worker');
  const input = {
    intake: 'src/main/intake/drafts/read-inputs.ts',
    draft: 'src/main/intake/plan/draft.ts',
    checker: 'src/main/reads/checker.ts',
  };
  await build({
    root,
    configFile: false,
    logLevel: 'warn',
    ssr: { noExternal: true },
    build: { ssr: true, outDir: join(dir, 'node'), emptyOutDir: false, rolldownOptions: { input } },
  });
  const load = (name) => import(pathToFileURL(join(dir, 'node', `${name}.js`)).href);
  const [{ readInputs }, { draftOf }, { createChecker }] = await Promise.all(Object.keys(input).map(load));

  for (const [label, { samples, file }] of Object.entries(LAYOUTS)) {
    const folder = join(dir, label);
    for (let n = 0; n < FILES; n++) {
      const [name, header] = file(n);
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(
        join(folder, name),
        gzipSync(`@${header}\n${'ACGT'.repeat(40)}\n+\n${'I'.repeat(160)}\n`),
      );
    }
    const checker = createChecker(join(dir, 'node', 'worker.cjs'));
    let probing = 0;
    const probe = async (paths) => {
      const from = performance.now();
      const probes = await checker.probe(paths);
      probing = performance.now() - from;
      return probes;
    };
    const [started, cpuBefore] = [performance.now(), process.cpuUsage()];
    const [inputs] = await readInputs([folder], { checker: { probe } });
    const draft = draftOf(inputs);
    const [ms, cpu] = [performance.now() - started, process.cpuUsage(cpuBefore)];
    await checker.close();

    const grouped = draft.samples.flatMap(({ files }) => files).length;
    const seconds = (value) => `${(value / 1000).toFixed(2)} s`;
    console.log(
      `${label}: ${grouped} files in ${draft.samples.length} samples in ${seconds(ms)}`,
      `(${seconds(probing)} of it opening files; ${seconds((cpu.user + cpu.system) / 1000)} of CPU over all threads)`,
    );
    if (ms > LIMIT_MS || grouped !== FILES || draft.samples.length !== samples) process.exitCode = 1;
  }
} finally {
  rmSync(dir, { recursive: true, force: true });
}
