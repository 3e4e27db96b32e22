import { dirname, join } from 'node:path';
import type { Launch, Launched } from './launch';
import type { Batch, Outcome } from './protocol';

const PROGRAM = 'lab-files.js';
/** A deadline is counted in steps, so that time for which this process was paused is not held against the share. */
const STEPS = 10;
/** Some hung calls outlast even a kill. With this many processes stuck in a folder, no other is sent there. */
const MOST_STUCK = 2;

type Unanswered = { is: 'unanswered'; cause: string };
type Running = {
  child: Launched;
  root: string;
  waiting: Map<number, (outcome: Outcome | Unanswered) => void>;
};

/**
 * A file call on a dead share cannot be stopped. It would keep one of the four threads that uploads read on, and
 * stop this process from exiting. So a child makes the calls, and is killed when it does not answer.
 */
export class FileProcess {
  private running: Running | null = null;
  private readonly stuck = new Set<Running>();
  private serial = 0;
  private isClosed = false;

  constructor(
    private readonly workerPath: string,
    private readonly launch: Launch,
    private readonly deadlineMs: number,
  ) {}

  /** What was not answered may have happened, or may still happen. */
  perform(batch: Batch): Promise<Outcome | Unanswered> {
    const refuse = (cause: string) => Promise.resolve<Unanswered>({ is: 'unanswered', cause });
    if (this.isClosed) return refuse('Readlift is closing');
    if (this.running && this.running.root !== batch.root) this.end(this.running, 'another folder was chosen');
    if (!this.running && [...this.stuck].filter(({ root }) => root === batch.root).length >= MOST_STUCK)
      return refuse('it does not answer');
    const running = (this.running ??= this.start(batch.root));
    const serial = ++this.serial;
    return new Promise((resolve) => {
      let steps = 0;
      const timer = setInterval(() => {
        if (++steps >= STEPS) this.end(running, 'it does not answer');
      }, this.deadlineMs / STEPS);
      running.waiting.set(serial, (outcome) => {
        clearInterval(timer);
        running.waiting.delete(serial);
        resolve(outcome);
      });
      running.child.send({ serial, batch });
    });
  }

  close(): void {
    this.isClosed = true;
    if (this.running) this.end(this.running, 'Readlift is closing');
  }

  private start(root: string): Running {
    const child = this.launch(join(dirname(this.workerPath), PROGRAM), {
      reply: ({ serial, outcome }) => running.waiting.get(serial)?.(outcome),
      end: () => {
        this.end(running, 'the process that reads it stopped');
        this.stuck.delete(running);
      },
    });
    const running: Running = { child, root, waiting: new Map() };
    return running;
  }

  private end(running: Running, cause: string): void {
    if (this.running !== running) return;
    this.running = null;
    this.stuck.add(running);
    running.child.kill();
    for (const answer of [...running.waiting.values()]) answer({ is: 'unanswered', cause });
  }
}
