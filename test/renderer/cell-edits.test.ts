import { expect, test } from 'vitest';
import { pasteBlock, rowsToFill } from '../../src/renderer/new-analysis/samples/cell-edits';
import {
  CONTROL_COLUMN,
  metadataColumn,
  mixedColumns,
  NAME_COLUMN,
} from '../../src/renderer/new-analysis/samples/columns';

const sample = (name, fields = {}) => ({
  id: name,
  name,
  metadata: {},
  sampleType: null,
  excluded: false,
  negativeControl: false,
  ...fields,
});
const [A, B, C] = ['A', 'B', 'C'].map((name) => sample(name));
const ward = metadataColumn({ key: 'ward', sent: true });
const [sampleType, , lab] = mixedColumns({ resolved: { values: {}, lab: null } }, [
  { id: 'lab-2', name: 'Virology' },
]);

test('a block is read as a spreadsheet copies it, with plain labels', () => {
  const edits = pasteBlock(
    'TRUE\t spinal \tvirology\t"4\t""East"""\r\n0\tcerebrospinal FLUID\t\t\r\n',
    [A, B, C],
    [CONTROL_COLUMN, sampleType, lab, ward],
  );

  expect(edits.changes).toEqual([
    { id: 'A', negativeControl: true },
    { id: 'A', lab: 'lab-2' },
    { id: 'A', metadata: { ward: '4\t"East"' } },
    { id: 'B', negativeControl: false },
    { id: 'B', sampleType: 'CEREBROSPINAL_FLUID' },
    { id: 'B', lab: null },
    { id: 'B', metadata: { ward: '' } },
  ]);
  expect(edits.unused).toEqual(['“spinal” does not fit Sample type of A.']);
});

test.each([
  ['an empty line', 'one\n\nthree\n', B, 'An empty cell does not fit Sample name of B.'],
  [
    'an excluded row',
    'one\ntwo\nthree',
    sample('B', { excluded: true }),
    'B is excluded, so line 2 was not used.',
  ],
])('%s never shifts names onto other specimens', (_, text, middle, said) => {
  expect(pasteBlock(text, [A, middle, C], [NAME_COLUMN])).toEqual({
    changes: [
      { id: 'A', name: 'one' },
      { id: 'C', name: 'three' },
    ],
    unused: [said],
  });
});

test('what goes past the table is said, and a stray quote is text', () => {
  expect(pasteBlock('"4 East\textra\nICU\n', [A], [ward])).toMatchObject({
    changes: [{ id: 'A', metadata: { ward: '"4 East' } }],
    unused: ['1 line went past the last sample.', 'Some values went past the last column.'],
  });
});

test('fill-down overwrites only selected rows', () => {
  const filled = sample('filled', { metadata: { ward: 'ICU' } });
  const samples = [A, B, filled, sample('out', { excluded: true }), C];

  expect(rowsToFill(samples, B, ward, [])).toEqual([C]);
  expect(rowsToFill(samples, B, ward, [B, filled])).toEqual([filled]);
});
