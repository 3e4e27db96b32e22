import { utilityProcess } from 'electron';
import type { Launch } from '../lab-folder/access/launch';

/** Works with the RunAsNode fuse off too, where starting the app's own program would open a second Readlift. */
export const launchUtility: Launch = (program, on) => {
  const child = utilityProcess.fork(program, [], { serviceName: 'Readlift lab folder', stdio: 'ignore' });
  child.on('message', on.reply).on('exit', on.end);
  function kill(): void {
    // Electron's own kill only asks, and a process in a hung call may not listen.
    try {
      if (child.pid === undefined) child.once('spawn', kill);
      else process.kill(child.pid, 'SIGKILL');
    } catch {
      // It has just ended by itself.
    }
  }
  return {
    send(request) {
      child.postMessage(request);
    },
    kill,
  };
};
