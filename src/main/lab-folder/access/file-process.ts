import { spawn, type ChildProcess } from 'node:child_process';
import { dirname, join } from 'node:path';
import type { Batch, Outcome, Reply, Request } from './protocol';

const PROGRAM = 'lab-files.js';
/** A deadline is counted in steps, so that time for which this process was paused is not held against the share. */
const STEPS = 10;
/** Some hung calls outlast even a kill. With this many processes stuck in a folder, no other is sent there. */
const MOST_STUCK = 2;

export type Unanswered = { is: 'unanswered'; cause: string };
type Running = {
  child: ChildProcess;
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
      // A child that did not start or has died says so by an event.
      if (running.child.connected) running.child.send({ serial, batch } satisfies Request, () => undefined);
    });
  }

  close(): void {
    this.isClosed = true;
    if (this.running) this.end(this.running, 'Readlift is closing');
  }

  private start(root: string): Running {
    const child = spawn(process.execPath, [join(dirname(this.workerPath), PROGRAM)], {
      // The installed app runs as Node for its command line too.
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', UV_THREADPOOL_SIZE: '16' },
      // A stuck child must hold no pipe of ours, or whoever reads this process's output would wait for it.
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      windowsHide: true,
    });
    const running: Running = { child, root, waiting: new Map() };
    const ended = (cause: string): void => {
      this.end(running, cause);
      this.stuck.delete(running);
    };
    child.on('message', ({ serial, outcome }: Reply) => running.waiting.get(serial)?.(outcome));
    child.on('error', () => {
      ended('the process that reads it could not be started');
    });
    child.on('exit', () => {
      ended('the process that reads it stopped');
    });
    child.unref();
    child.channel?.unref();
    return running;
  }

  private end(running: Running, cause: string): void {
    if (this.running !== running) return;
    this.running = null;
    this.stuck.add(running);
    running.child.kill('SIGKILL');
    for (const answer of [...running.waiting.values()]) answer({ is: 'unanswered', cause });
  }
}
