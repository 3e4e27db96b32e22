import { expect, test } from 'vitest';
import { decide } from '../../src/main/watch/runs/decide';
import { playAll } from './schedule';

test('in 1,000 seeded schedules every sample has one outcome, none goes twice, and no rule is broken', () => {
  const { failures, jobs } = playAll(1, 1000);
  expect(failures).toEqual([]);
  expect(jobs).toBeGreaterThan(700);
});

const without =
  (type: string): typeof decide =>
  (...given) => {
    const decision = decide(...given);
    return { ...decision, effects: decision.effects.filter((effect) => effect.type !== type) };
  };

test.each<[string, typeof decide]>([
  [
    'without approval',
    (run, seen, rules, now) =>
      decide(run, seen, { ...rules, config: { ...rules.config, mode: 'automatic' } }, now),
  ],
  ['has no outcome', without('record-samples')],
  [
    'in two final jobs',
    (run, seen, rules, now) =>
      decide(
        run,
        seen.type === 'look'
          ? { ...seen, copies: [], plan: seen.plan && { ...seen.plan, repeat: null } }
          : seen,
        rules,
        now,
      ),
  ],
])('a decide with a rule taken out is caught: %s', (fault, broken) => {
  expect(playAll(1, 200, broken).failures).toContainEqual(expect.stringContaining(fault));
});
