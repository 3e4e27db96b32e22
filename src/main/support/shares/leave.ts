import { isStuckInShare } from './guard';

/** Call before exiting. With a thread stuck in a share only a signal ends the process, and it has no exit code. */
export async function leaveIfStuck(
  tell: (message: string) => void,
  signal: NodeJS.Signals = 'SIGKILL',
): Promise<void> {
  if (!(await isStuckInShare())) return;
  tell(`A share does not answer, so Readlift ends by ${signal}. Nothing is lost.`);
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
}
