import { expect, test } from 'vitest';
import { presetOfRun } from '../../src/shared/presets';

test.each([
  ['/data/seq2/run1', 'Second'],
  ['/data/seq/run1', 'First'],
  ['/data/seq', 'First'],
  ['/data/seq3/run1', undefined],
  ['D:\\runs\\one', 'Drive'],
])('the run %s is offered the preset of the folder that holds it', (run, name) => {
  const presets = [
    { name: 'First', folders: ['/data/seq'] },
    { name: 'Second', folders: ['/data/seq2'] },
    { name: 'Drive', folders: ['D:\\'] },
  ];
  expect(presetOfRun(run, presets)?.name).toBe(name);
});
