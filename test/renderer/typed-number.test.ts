import { expect, test } from 'vitest';
import { readNumber } from '../../src/renderer/typed-number';

test('a number is read with a decimal point or comma, and never guessed', () => {
  expect(['0,5', ' 0.5 ', ',5', '0,125', '12', '1200,5'].map(readNumber)).toEqual([
    0.5, 0.5, 0.5, 0.125, 12, 1200.5,
  ]);
  expect(['', 'soon', '0x10', '1,2,3', '5 min'].map(readNumber)).toEqual(Array(5).fill(NaN));
  expect(() => readNumber('1,500')).toThrow('Type 1500 or 1.5.');
});
