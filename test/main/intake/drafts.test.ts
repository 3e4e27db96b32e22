/** A draft through the engine, on real files: what the screen shows after each thing that a person does. */
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startLab } from '../../support/lab';
import { writeFileIn, writeMinknowRun, writeReads } from '../../support/runs';
import { scratchDir } from '../../support/scratch';

const BARCODES = { barcode01: null, barcode02: null, barcode03: null };

async function openDraft(write: (folder: string) => string[]) {
  const lab = await startLab({ analyse: false });
  let engine = await lab.engine();
  const [id] = await engine.drafts.add(write(lab.reads));
  const sheets = scratchDir();
  const view = () => engine.drafts.view(id);
  const edit = (request) => engine.drafts.edit(id, request);
  const idOf = async (name) => (await view()).samples.find((sample) => sample.name === name).id;
  await edit({ type: 'options', options: { sampleType: 'STOOL' } });
  return {
    folder: lab.reads,
    view,
    edit,
    idOf,
    add: (...paths) => engine.drafts.add(paths, id),
    template: () => engine.drafts.template(id),
    change: async (name, fields) => edit({ type: 'samples', changes: [{ id: await idOf(name), ...fields }] }),
    importSheet: (text, name = 'sheet.csv') =>
      edit({ type: 'import-sheet', path: writeFileIn(sheets, name, text) }),
    async restart() {
      await engine.close();
      engine = await lab.engine();
    },
  };
}

const openRun = (options = {}) =>
  openDraft((folder) => [writeMinknowRun(folder, { barcodes: BARCODES, ...options }).folder]);
const barcodeFile = (folder, number, batch = 0) =>
  writeReads(
    join(folder, `barcode0${number}`),
    `FAX1_pass_barcode0${number}_aaaaaaaa_bbbbbbbb_${batch}.fastq.gz`,
    {
      style: 'nanopore',
    },
  );

/** A control has a star, an excluded sample a dash, and metadata follows a slash. */
const table = ({ samples }) =>
  samples.map(({ name, negativeControl, excluded, metadata }) =>
    [`${excluded ? '-' : ''}${name}${negativeControl ? '*' : ''}`, ...Object.values(metadata)].join('/'),
  );
const errors = ({ problems }) =>
  problems.filter(({ severity }) => severity === 'error').map(({ code }) => code);

describe('sheets', () => {
  const HEAD = 'barcode,sample,negative_control,ward\n';

  test.each(['sheet.csv', 'corrected.csv'])(
    'a corrected sheet (%s) alone counts, and Undo brings back the first',
    async (name) => {
      const draft = await openRun();
      const first = await draft.importSheet(`${HEAD}barcode01,P-1,,North\nbarcode02,Water,yes,Lab`);
      expect(table(first)).toEqual(['P-1/North', 'Water*/Lab', '-barcode03']);
      const second = await draft.importSheet(`${HEAD}barcode02,P-3,,\nbarcode03,P-1,,North`, name);
      expect(table(second)).toEqual(['-barcode01', 'P-3', 'P-1/North']);
      expect([second.sheets.length, second.version === first.version]).toEqual([2, false]);

      await draft.restart();
      expect(await draft.edit({ type: 'undo' })).toMatchObject({
        version: first.version,
        lastEdit: 'import-sheet',
      });
      expect(table(await draft.edit({ type: 'undo' }))).toEqual(Object.keys(BARCODES));
    },
  );

  test('a sheet with an error changes nothing; its errors go with the next sheet, or when it is dismissed', async () => {
    const draft = await openRun();
    const wrong = 'barcode,alias,sample_type\nbarcode01,A,moon dust\nbarcode02,B,stool\n';
    const refused = await draft.importSheet(wrong, 'wrong.csv');
    expect([table(refused), errors(refused).length]).toEqual([Object.keys(BARCODES), 1]);
    expect(errors(await draft.importSheet(`${HEAD}barcode01,P-1,,`))).toEqual([]);

    const { sheets } = await draft.importSheet(wrong, 'wrong.csv');
    const dismissed = await draft.edit({ type: 'dismiss-sheet', path: sheets.at(-1) });
    expect([table(dismissed), errors(dismissed)]).toEqual([['P-1', '-barcode02', '-barcode03'], []]);
  });

  test('what a person typed or switched stays with its barcode through a new sheet', async () => {
    const draft = await openRun();
    await draft.importSheet(`${HEAD}barcode01,A,,\nbarcode02,B,,`);
    await draft.change('A', { metadata: { ward: 'ICU' } });
    await draft.change('B', { excluded: true });
    await draft.change('barcode03', { excluded: false });
    expect(table(await draft.importSheet(`${HEAD}barcode01,B,,\nbarcode02,A,,`))).toEqual([
      'B/ICU',
      '-A',
      'barcode03',
    ]);
  });

  test('the template of a draft that a sheet renamed reads back as it is', async () => {
    const draft = await openDraft((folder) =>
      ['S1', 'S2'].map((name) => writeReads(folder, `${name}.fastq`)),
    );
    const named = await draft.importSheet('sample,alias,ward\nS1,Ann,North\nS2,Bob,South');
    const again = await draft.importSheet(await draft.template(), 'template.csv');
    expect([table(again), again.problems]).toEqual([['Ann/North', 'Bob/South'], named.problems]);
  });
});

describe('files', () => {
  test('added files get the sheet, and keep the edits', async () => {
    const draft = await openDraft((folder) => [barcodeFile(folder, 1)]);
    const before = await draft.importSheet('barcode,sample,negative_control\n1,P-1,\n2,Water,yes');
    expect(before.missing).toMatchObject([{ name: 'Water', barcode: 'barcode02' }]);
    await draft.change('P-1', { name: 'Ann' });
    await draft.add(
      barcodeFile(draft.folder, 1, 1),
      barcodeFile(draft.folder, 2),
      barcodeFile(draft.folder, 3),
    );
    const after = await draft.view();
    expect([table(after), after.missing, after.samples[0].fileCount]).toEqual([
      ['Ann', 'Water*', '-barcode03'],
      [],
      2,
    ]);
  });

  test('an excluded sample stays excluded when its late mate makes it another sample', async () => {
    const draft = await openDraft((folder) => [
      writeReads(folder, 'A_1.fastq'),
      writeReads(folder, 'B.fastq'),
    ]);
    await draft.change((await draft.view()).samples[0].name, { excluded: true });
    await draft.add(writeReads(draft.folder, 'A_2.fastq'));
    expect((await draft.view()).samples[0]).toMatchObject({ name: 'A', paired: true, excluded: true });
  });

  test('a sample whose file is away stays, with an error, until the file is back', async () => {
    const draft = await openDraft((folder) => ['A', 'B'].map((name) => writeReads(folder, `${name}.fastq`)));
    const [path, aside] = [join(draft.folder, 'A.fastq'), join(scratchDir(), 'aside')];
    await expect.poll(async () => (await draft.view()).checking).toBe(null);
    renameSync(path, aside);
    await draft.add(writeReads(draft.folder, 'C.fastq'));
    const away = await draft.view();
    expect([table(away), errors(away)]).toEqual([['A', 'B', 'C'], ['file-away']]);
    renameSync(aside, path);
    await expect.poll(async () => errors(await draft.view())).toEqual([]);
  });

  test('a cut file that is copied again is judged again', async () => {
    let path, whole;
    const draft = await openDraft((folder) => {
      whole = readFileSync((path = writeReads(folder, 'A.fastq.gz', { reads: 500 })));
      writeFileSync(path, whole.subarray(0, whole.length - 200));
      return [folder];
    });
    await expect.poll(async () => errors(await draft.view()).length).toBe(1);
    writeFileSync(path, whole);
    await expect.poll(async () => (await draft.view()).samples[0].stats?.reads).toBe(500);
    expect(errors(await draft.view())).toEqual([]);
  });

  test('Undo leaves out again what was put back', async () => {
    const draft = await openRun();
    const before = await draft.view();
    const paths = [join(before.run.folder, 'fastq_pass', 'unclassified')];
    expect((await draft.edit({ type: 'put-back', paths })).sampleCount).toBe(4);
    expect((await draft.edit({ type: 'undo' })).version).toBe(before.version);
  });
});

describe('merge and split', () => {
  const merge = async (draft, ...names) =>
    draft.edit({ type: 'merge', ids: await Promise.all(names.map(draft.idOf)) });

  test.each([
    [{ sampleType: 'BLOOD' }, 'sample type: “Stool” and “Blood”'],
    [{ metadata: { Ward: 'South' } }, '“North” and “South”'],
    [{ negativeControl: true }, 'negative control'],
    [{ excluded: true }, 'excluded'],
  ])('samples that differ in %o are not merged', async (fields, said) => {
    const draft = await openRun();
    await draft.change('barcode01', { metadata: { ward: 'North' } });
    await draft.change('barcode02', fields);
    await expect(merge(draft, 'barcode01', 'barcode02')).rejects.toThrow(said);
  });

  test('they move whole batches, outlast a restart, and can be undone', async () => {
    const draft = await openRun();
    const shape = ({ samples }) => samples.map(({ name, fileCount }) => `${name} ${fileCount}`);
    await merge(draft, 'barcode01', 'barcode02');
    await draft.edit({ type: 'split', id: await draft.idOf('barcode03') });
    await draft.change('barcode03-batch1', { name: 'Other' });
    await draft.restart();
    expect(shape(await draft.view())).toEqual(['barcode01 4', 'barcode03 1', 'Other 1']);
    for (const expected of [3, 2, 3]) expect((await draft.edit({ type: 'undo' })).sampleCount).toBe(expected);
  });

  test('a sheet that names merged barcodes apart is an error', async () => {
    const draft = await openRun();
    await merge(draft, 'barcode01', 'barcode02');
    expect(errors(await draft.importSheet('barcode,sample\n1,Ann\n2,Bob'))).toEqual(['merged-apart']);
  });
});
