import fc from 'fast-check';
import { expect, test } from 'vitest';
import { advance, firstStatus } from '../../../src/main/submissions/status';

const plain = [
  'pause',
  'resume',
  'cancel',
  'retry',
  'send-anyway',
  'approve',
  'post-refused',
  'settled-without-job',
  'sources-restored',
  'needs-met',
  'again',
  'sources-moved',
];
const transition = fc.constantFrom(
  ...plain.map((type) => ({ type })),
  { type: 'post', jobsBefore: [] },
  { type: 'post', jobsBefore: [] },
  { type: 'hold', hold: { code: 'refused', message: '' } },
  { type: 'sealed', approved: true },
  { type: 'sealed', approved: false },
  { type: 'submitted', jobId: 'job' },
);

test('in any order of events, a post needs a sealed, approved submission with no post out and no job', () => {
  let posts = 0;
  fc.assert(
    fc.property(
      fc.boolean(),
      fc.boolean(),
      fc.array(transition, { size: 'large' }),
      (sealed, approved, transitions) => {
        let status = firstStatus({ sealed, approved, again: false });
        let isPostOut = false;
        for (const event of transitions) {
          const next = advance(status, event);
          if (!next) continue;
          if (event.type === 'post') {
            posts++;
            expect({ ...status, isPostOut }).toMatchObject({
              sealed: true,
              approved: true,
              jobId: null,
              isPostOut: false,
            });
            isPostOut = true;
          }
          if (['post-refused', 'settled-without-job'].includes(event.type)) isPostOut = false;
          if (status.state === 'submitted') expect(next).toEqual(status);
          status = next;
        }
      },
    ),
    { seed: 7, numRuns: 2000 },
  );
  expect(posts).toBeGreaterThan(200);
});
