import { expect, test } from 'vitest';
import { soak } from './soak';

test('three seeded schedules each end with one job that holds the source bytes', async () => {
  const { totals, failures } = await soak('submitted', [1, 2, 3]);
  expect(failures).toEqual([]);
  expect(Object.keys(totals)).toEqual(expect.arrayContaining(['kill']));
});
