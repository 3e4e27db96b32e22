import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FLAGS, startLab } from '../support/lab';
import { addHost, basesIn, stagedFiles, storedReads, writeMixed } from '../support/staging';
import { deepFolder } from './long-path';

test('the command line sends all but the host’s reads, under codes, and keeps no copy', async () => {
  const lab = await startLab({ analyse: false });
  const engine = await lab.engine();
  await addHost(engine);
  await engine.close();
  const reads = deepFolder('reads');
  const others = [1, 2].map((mate) =>
    writeMixed(join(reads, `Jane-Doe_R${mate}.fastq`), { host: 30, other: 20, mate, seed: 'pair' }),
  );

  const submitted = await lab.run('submit', reads, ...FLAGS, '--remove-host', 'cow', '--coded-names');
  expect(submitted).toMatchObject({ code: 0 });
  const [job, ...more] = await lab.service.jobs();
  expect(more).toEqual([]);
  const stored = Object.entries(storedReads(lab, job)).sort();
  expect(stored.map(([, fastq]) => basesIn(fastq))).toEqual(others);
  expect(JSON.stringify(job)).not.toContain('Jane');
  expect(stagedFiles(lab)).toEqual([]);
});
