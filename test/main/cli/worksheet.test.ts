/** A lab's own worksheet, its controls and its limits together, from a command and from a watched folder. */
import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startLab } from '../../support/lab';
import { writeFileIn, writeMinknowRun } from '../../support/runs';
import { scratchDir } from '../../support/scratch';

const WORKSHEET = `Auftrag;Patient Name;Material;Barcode
A-1;Ann Secret;Liquor;BC01
A-2;Bob Secret;BAL;BC02
A-3;Cy Secret;BAL;BC03
Mock;;positive control;BC04
Water;;NTC;BC05
`;
const RULES = [
  ...['--column', 'Auftrag=sample', '--column', 'Material=sample_type'],
  ...['--value', 'Liquor=CEREBROSPINAL_FLUID', '--min-reads', '10', '--max-control-reads', '10'],
];

/** Every barcode has one batch of ten reads, but the third has two reads. */
function writeRun(parent: string) {
  const barcodes = Object.fromEntries([1, 2, 4, 5].map((number) => [`barcode0${number}`, null]));
  writeMinknowRun(parent, { barcodes: { barcode03: null }, batches: 1, reads: 2, finished: false });
  return writeMinknowRun(parent, { barcodes, batches: 1, reads: 10 });
}

async function expectOutcomes(lab) {
  const jobs = await lab.service.jobs();
  const stems = ({ inputs }) => inputs.map(({ filename }) => filename.split('_')[0]).sort();
  expect(Object.fromEntries(jobs.map((job) => [job.request.run_options.sample_type, stems(job)]))).toEqual({
    CEREBROSPINAL_FLUID: ['A-1', 'Mock', 'Water'],
    RESPIRATORY_BAL: ['A-2', 'Mock', 'Water'],
  });
  expect(JSON.stringify(jobs.map(({ request }) => request))).not.toContain('Secret');
  expect((await lab.run('receipt', jobs[0].id, '--json')).json().outcomes).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ sample: 'Mock', role: 'positive-control' }),
      expect.objectContaining({ sample: 'Water', role: 'negative-control' }),
      expect.objectContaining({ sample: 'A-3', outcome: 'failed-qc', reads: 2 }),
    ]),
  );
}

test('submit obeys the mapping, shares both controls, leaves out what fails, and is safe to repeat', async () => {
  const lab = await startLab({ analyse: false });
  const sheet = writeFileIn(scratchDir(), 'worksheet.csv', WORKSHEET);
  const args = ['submit', writeRun(lab.reads).folder, '--sheet', sheet, ...RULES];
  for (let time = 0; time < 2; time++)
    expect(await lab.run(...args)).toMatchObject({ code: 1, stderr: expect.stringContaining('A-3') });
  await expectOutcomes(lab);
});

test('so does a watched folder, from a preset, with one alert', async () => {
  const lab = await startLab({ analyse: false });
  const sheets = scratchDir();
  mkdirSync(lab.reads);
  writeFileIn(sheets, 'Ward-7.csv', WORKSHEET);
  expect(await lab.run('presets', 'save', 'Ours', ...RULES)).toMatchObject({ code: 0 });
  const quick = ['--quiet-seconds', '0.2', '--rescan-seconds', '0.3', '--json'];
  const watch = lab.start('watch', lab.reads, '--preset', 'Ours', '--sheets', sheets, ...quick);
  await watch.untilStdout(/"watching"/);
  writeRun(lab.reads);
  await watch.untilStdout(/"finished"[^]*"finished"/);
  await expectOutcomes(lab);
  expect(watch.stdout().match(/"samples-not-sent".*/g)).toEqual([
    expect.stringMatching(/3 of 4 passed.*A-3/),
  ]);
});
