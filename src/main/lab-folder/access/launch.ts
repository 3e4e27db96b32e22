import { spawn } from 'node:child_process';
import type { Reply, Request } from './protocol';

export type Launched = { send(request: Request): void; kill(): void };

/** Starts the program that makes the file calls. It must not keep this process alive. */
export type Launch = (program: string, on: { reply: (reply: Reply) => void; end: () => void }) => Launched;

/** With the Node that runs this process. */
export const launchWithNode: Launch = (program, on) => {
  const child = spawn(process.execPath, [program], {
    // The installed command line is the app's own program, run as Node.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    // A stuck child must hold no pipe of ours, or whoever reads this process's output would wait for it.
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    windowsHide: true,
  });
  child.on('message', on.reply).on('error', on.end).on('exit', on.end).unref();
  child.channel?.unref();
  return {
    send(request) {
      // A child that did not start or has died says so by an event.
      if (child.connected) child.send(request, () => undefined);
    },
    kill: () => void child.kill('SIGKILL'),
  };
};
