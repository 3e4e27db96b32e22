import { existsSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli, startCli } from '../support/cli';
import { startLab } from '../support/lab';
import { writeMinknowRun } from '../support/runs';
import { scratchDir } from '../support/scratch';
import { deepFolder, respelt } from './long-path';

const QUICK = ['--sample-type', 'stool', '--quiet-seconds', '0.2', '--rescan-seconds', '1', '--json'];

test('a run is watched from its first batch to its results, and the lab folder tells a second workstation', async () => {
  const [runs, results, labFolder] = ['Runs', 'Results', 'Lab'].map(deepFolder);
  const lab = await startLab({ analyse: false });
  const env = { ...lab.env, READLIFT_LAB_FOLDER: labFolder };
  const heard = join(scratchDir(), 'heard of it.txt');
  const hook = `"${process.execPath}" -e "fs.appendFileSync(process.argv[1], fs.readFileSync(0))" "${heard}"`;
  const watch = startCli(
    ['watch', respelt(runs), ...QUICK, '--download', results, '--notify-command', hook],
    {
      env,
    },
  );
  await watch.untilStdout(/"watching"/);

  const run = writeMinknowRun(runs, { batches: 1, finished: false, barcodes: { barcode01: 'PRN' } });
  await expect.poll(() => lab.storage.seen.length).toBeGreaterThan(0);
  expect(await lab.service.jobs()).toEqual([]);
  const files = [...run.files, ...run.writeBatch(1)];
  run.finish();

  await watch.untilStdout(/"finished".*\n/);
  await lab.expectOneJobWith(files);
  expect(readdirSync(join(results, readdirSync(results)[0]))).toContain('READLIFT_COMPLETE.json');
  await expect.poll(() => existsSync(heard) && readFileSync(heard, 'utf8')).toMatch(/"results-saved"/);

  // Windows renames no folder while anything below it is open.
  const archived = join(scratchDir(), 'archived');
  renameSync(run.folder, archived);

  const second = { ...env, READLIFT_HOME: scratchDir(), READLIFT_LAB_FOLDER: respelt(labFolder) };
  const { stdout } = await runCli(['submit', archived, '--sample-type', 'stool', '--json'], { env: second });
  expect(stdout).toContain(
    (await lab.expectOneJobWith(files.map((path) => path.replace(run.folder, archived)))).id,
  );
});
