import { expect, onTestFinished, test, vi } from 'vitest';
import { inNextRound } from '../../src/renderer/stores/rounds';

test('steady news is taken up by all together, seldom where it is costly, and its last is never lost', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const asked = { costly: [], cheap: [], hung: [] };
  const asker = (name, answer) => () => (asked[name].push(performance.now()), answer());
  const costly = asker('costly', () => new Promise((resolve) => setTimeout(resolve, 100)));
  const cheap = asker('cheap', () => Promise.resolve());

  let lastNews;
  for (let news = 0; news < 40; news++) {
    lastNews = performance.now();
    [costly, cheap].forEach(inNextRound);
    await vi.advanceTimersByTimeAsync(250);
  }
  await vi.runAllTimersAsync();
  expect(asked.costly.length).toBeLessThan(15);
  expect(asked.cheap).toEqual(asked.costly);
  expect(asked.cheap.at(-1)).toBeGreaterThanOrEqual(lastNews);

  const before = asked.cheap.length;
  [asker('hung', () => new Promise(() => undefined)), cheap].forEach(inNextRound);
  await vi.runAllTimersAsync();
  expect(asked.cheap).toHaveLength(before + 1);
});
