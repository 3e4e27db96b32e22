/** The process that makes the engine's file calls in the lab folder. */
import { perform } from './lab-folder/access/file-calls';
import type { Reply, Request } from './lab-folder/access/protocol';

// An ordinary exit would wait for a call that hangs.
const end = (): void => void process.kill(process.pid, 'SIGKILL');

process.on('disconnect', end);
// Ctrl+C reaches the whole process group, and the engine may still have something to write.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => undefined);

process.on('message', ({ serial, batch }: Request) => {
  void perform(batch).then((outcome) => {
    process.send?.({ serial, outcome } satisfies Reply, (error: Error | null) => {
      if (error) end();
    });
  });
});
