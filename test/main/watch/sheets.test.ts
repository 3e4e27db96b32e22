/** A run gets its own sheet from the sheets folder, or waits. */
import { expect, test } from 'vitest';
import { writeFileIn, writeMinknowRun } from '../../support/runs';
import { scratchDir } from '../../support/scratch';
import { startWatching } from './rig';

const namesIn = ({ inputs }) => inputs.map(({ filename }) => filename.split('_')[0]);

async function withSheets(config = {}) {
  const sheetsDir = scratchDir();
  const watch = await startWatching({ config: { sheetsDir, ...config } });
  return {
    watch,
    sheet: (name, ...samples) =>
      writeFileIn(
        sheetsDir,
        name,
        ['barcode,alias', ...samples.map((sample, at) => `${at + 1},${sample}`)].join('\n'),
      ),
    sequence: (options = {}) => writeMinknowRun(watch.root, { batches: 1, ...options }),
    waits: (detail) => watch.run({ code: 'needs-sheet', detail: expect.stringContaining(detail) }),
  };
}

test.each([
  ['a washed flow cell', 'FAX12345.csv', { use: 'again', library: 'Tuesday' }],
  ['a name that is used again', 'Ward-7.csv', { flowCell: 'FAX00002' }],
])('with %s, the last run’s sheet is not taken until it is saved anew', async (_, name, second) => {
  const { watch, sheet, sequence, waits } = await withSheets();
  sheet(name, 'Alice', 'Bob');
  sequence();
  await watch.jobs(1);
  sequence(second);
  await waits(`${name} was used for Ward-7`);
  sheet(name, 'Carol', 'Dan');
  expect((await watch.jobs(2)).map(namesIn)).toEqual([
    ['Alice', 'Bob'],
    ['Carol', 'Dan'],
  ]);
});

test('one sheet that names two flow cells serves both', async () => {
  const { watch, sheet, sequence } = await withSheets();
  sheet('Ward-7 FAX12345 FAX00002.csv', 'Alice', 'Bob');
  sequence();
  await watch.jobs(1);
  sequence({ flowCell: 'FAX00002' });
  expect(namesIn((await watch.jobs(2))[1])).toEqual(['Alice', 'Bob']);
});

test('one sheet for its flow cell and another for its name hold a run; one that has both settles it', async () => {
  const { watch, sheet, sequence } = await withSheets();
  sheet('FAX12345.csv', 'Alice', 'Bob');
  sheet('Ward-7.csv', 'Carol', 'Dan');
  sequence();
  await watch.run({ state: 'attention', code: 'several-sheets' });
  sheet('Ward-7 FAX12345.csv', 'Eve', 'Fay');
  expect(namesIn((await watch.jobs(1))[0])).toEqual(['Eve', 'Fay']);
});

test.each(['Ward-7-repeat.csv', 'Ward-7_2.csv', 'ward 7 rerun final.csv', 'Ward-7-East.csv'])(
  '%s is not the sheet of Ward-7',
  async (name) => {
    const { watch, sheet, sequence, waits } = await withSheets();
    sequence({ library: 'Ward-7-East', flowCell: 'FAX00002', finished: false });
    await watch.run({ name: expect.stringContaining('East') });
    sheet(name, 'Alice', 'Bob');
    sequence();
    await waits(`${name} seems to be for another run`);
    sheet('samples Ward-7 04.03.2025.csv', 'Carol', 'Dan');
    expect(namesIn((await watch.jobs(1))[0])).toEqual(['Carol', 'Dan']);
  },
);

test.each([
  ['retry', ['Alice', 'Bob']],
  ['cancel', ['Bob', 'Alice']],
])('a sheet that is corrected before the post holds the submission; %s sends %o', async (action, names) => {
  const { watch, sheet, sequence } = await withSheets({ mode: 'ask-before-submit' });
  const { folders, submissions } = watch.engine();
  sheet('Ward-7.csv', 'Alice', 'Bob');
  sequence();
  await expect.poll(() => watch.runs()[0]?.submissions[0]?.waitingFor).toBe('approval');
  const [run] = watch.runs();
  const [{ id }] = run.submissions;
  const path = sheet('Ward-7.csv', 'Bob', 'Alice');
  submissions.ask(id, 'approve');
  await expect
    .poll(() => submissions.get(id))
    .toMatchObject({ state: 'held', reasonCode: 'sheet-changed', reason: expect.stringContaining(path) });

  submissions.ask(id, action);
  if (action === 'cancel')
    await submissions.submitDraft((await folders.actions.review(run.id))[0], { again: false });
  expect(namesIn((await watch.jobs(1))[0])).toEqual(names);
});

test('a folder’s mapping reads a sheet with no known heading', async () => {
  const sheetsDir = scratchDir();
  const options = { sampleType: 'STOOL', columns: { Labornummer: 'sample', Platz: 'barcode' } };
  const watch = await startWatching({ config: { sheetsDir, options } });
  writeFileIn(sheetsDir, 'FAX12345.csv', 'Platz;Labornummer\n1;Alice\n2;Bob');
  writeMinknowRun(watch.root, { batches: 1 });
  expect((await watch.jobs(1)).map(namesIn)).toEqual([['Alice', 'Bob']]);
});
