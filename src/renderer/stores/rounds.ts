/**
 * The main process also does the uploading, so news of progress is taken up less often while the answers are costly.
 * All that show progress ask in the same round, so that their figures agree.
 */
const REST_PER_MS = 8;
const LONGEST_REST_MS = 1500;

type Refresh = () => Promise<void>;

const due = new Set<Refresh>();
let isGoing = false;

const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

export function inNextRound(refresh: Refresh): void {
  due.add(refresh);
  if (!isGoing) void goRounds();
}

async function goRounds(): Promise<void> {
  isGoing = true;
  // The others who have heard the same news join in.
  await pause(0);
  while (due.size > 0) {
    const began = performance.now();
    const answers = Promise.allSettled([...due].map((refresh) => refresh()));
    due.clear();
    // An answer that hangs must not stop the others.
    await Promise.race([answers, pause(LONGEST_REST_MS)]);
    await pause(Math.min(LONGEST_REST_MS, REST_PER_MS * (performance.now() - began)));
  }
  isGoing = false;
}
