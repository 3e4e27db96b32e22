/** The process that makes the engine's file calls in the lab folder: a child of Node, or a utility of Electron. */
import { perform } from './lab-folder/access/file-calls';
import type { Reply, Request } from './lab-folder/access/protocol';

type UtilityPort = {
  on(event: 'message', listener: (event: { data: Request }) => void): void;
  postMessage(reply: Reply): void;
};

const answer = async ({ serial, batch }: Request): Promise<Reply> => ({
  serial,
  outcome: await perform(batch),
});

function serveElectron(port: UtilityPort): void {
  port.on('message', ({ data }) => {
    void answer(data).then((reply) => {
      port.postMessage(reply);
    });
  });
}

function serveNode(): void {
  // An ordinary exit would wait for a call that hangs.
  const end = (): void => void process.kill(process.pid, 'SIGKILL');
  process.on('disconnect', end);
  // Ctrl+C reaches the whole process group, and the engine may still have something to write.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => undefined);
  process.on('message', (request: Request) => {
    void answer(request).then((reply) =>
      process.send?.(reply, (error: Error | null) => {
        if (error) end();
      }),
    );
  });
  if (!process.connected) end();
}

const { parentPort } = process as { parentPort?: UtilityPort };
if (parentPort) serveElectron(parentPort);
else serveNode();
