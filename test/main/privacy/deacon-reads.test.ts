/** Deacon's verdicts, from the command line to what the service is left holding. */
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { FLAGS, startLab } from '../../support/lab';
import { writeFileIn } from '../../support/runs';
import { storedReads } from '../../support/staging';

const fixture = (name: string) =>
  fileURLToPath(new URL(`../../fixtures/host-reads/${name}`, import.meta.url));
const recordsOf = (name: string) => readFileSync(fixture(name), 'utf8').match(/(.*\n){4}/g)!;
const REMOVED = new Set(
  Array.from(
    readFileSync(fixture('expected.tsv'), 'utf8').matchAll(/^genome-0\.8\.idx\t(\w+).*removed$/gm),
    ([, read]) => read,
  ),
);
const isRemoved = (record: string) => REMOVED.has(record.slice(1).split(/\s/)[0]);

test('submit sends just the reads that Deacon kept, and says what stayed and which sample had none left', async () => {
  const lab = await startLab({ analyse: false });
  await (await lab.engine()).hostIndexes.add('toy', fixture('genome.idx'));
  const stems = ['pairs_R1', 'pairs_R2', 'single'];
  for (const stem of stems) writeFileIn(lab.reads, `${stem}.fq`, recordsOf(`${stem}.fq`).join(''));
  const hostOnly = recordsOf('single.fq').filter(isRemoved).slice(0, 5);
  writeFileIn(lab.reads, 'Hosty.fq', hostOnly.join('').replaceAll(/^@s(?=\d+$)/gm, '@h'));

  const { code, stderr } = await lab.run('submit', lab.reads, '--remove-host', 'toy', ...FLAGS);
  expect(code).toBe(0);
  const [job] = await lab.service.jobs();
  const stored = storedReads(lab, job);
  expect(Object.keys(stored)).toHaveLength(3);
  for (const stem of stems) {
    const kept = recordsOf(`${stem}.fq`).filter((record) => !isRemoved(record));
    expect(stored[`${stem}.fastq.gz`].toString()).toBe(kept.join(''));
  }
  expect(stderr).toContain('of 405 reads, 213 were removed as the host’s and 192 were sent.');
  expect(stderr).toContain('Warning: Hosty was not sent. All of its reads were the host’s');
});
