import { expect, test } from 'vitest';
import { outputsBySample } from '../../../src/main/results/sample-outputs';

function shared(names: string[], filenames: string[]) {
  const outcomes = names.map((name) => ({ sample: name, remoteName: name, jobId: 'j1' }));
  const outputs = filenames.map((filename) => ({ filename, path: filename }));
  return Object.fromEntries(outputsBySample(outcomes, outputs).map((row) => [row.sample, row.outputs]));
}

test.each([
  [['S1', 'S10', 'S1_A', 'S1-2', 'A', 'XS1']],
  [['S1', 'S1_2', 'S1.b', 'S1.2']],
  [['1', '2', '12', '1-2']],
  [['S1', 'read', 'samples', 'summary', 'tsv', 'lengths']],
])('each of %j gets its own outputs, and no others', (names) => {
  const own = (name: string) => [
    `samples/${name}/read-lengths.tsv`,
    `${name}_amr.tsv.gz`,
    `contigs/${name}.gz`,
    `tables/kraken-${name.toLowerCase()}.tsv`,
  ];
  const general = ['report.html', 'summary/samples.tsv', 'summary/plots/read-counts.svg'];
  expect(shared(names, [...general, ...names.flatMap(own)])).toEqual(
    Object.fromEntries(names.map((name) => [name, own(name)])),
  );
});

test('an output of several samples, or one that could be either’s, is nobody’s', () => {
  expect(shared(['S1', 'S2'], ['S1_vs_S2.tsv', 'S1/S2.tsv', 'S1/S1.tsv', 'S3.tsv'])).toEqual({
    S1: ['S1/S1.tsv'],
    S2: [],
  });
  expect(shared(['S1', 'S1_amr'], ['S1_amr.tsv', 'S1_amr_amr.tsv'])).toEqual({
    S1: [],
    S1_amr: ['S1_amr_amr.tsv'],
  });
});

test('a lone sample with a number for a name gets its folder, and no numbered plot', () => {
  expect(shared(['1'], ['samples/1/a.tsv', 'plot_1.png'])).toEqual({ 1: ['samples/1/a.tsv'] });
});

test('a longer name that a pipeline has respelt does not go to the shorter one', () => {
  const respelt = ['S1_A.tsv', 'S1.A/amr.tsv', 'S1_2.tsv'];
  // Beside the longer name's own, this one is S1's second batch.
  const batches = ['S1_2_qc.html', 'S1-2_2_qc.html'];
  expect(shared(['S1', 'S1-A', 'S1-2'], ['S1.tsv', ...respelt, ...batches])).toEqual({
    S1: ['S1.tsv', 'S1_2_qc.html'],
    'S1-A': [],
    'S1-2': ['S1-2_2_qc.html'],
  });
});
