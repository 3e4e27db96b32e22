import { Socket } from 'node:net';
import { vi } from 'vitest';

// The files share a process, but not the state of the project's modules.
vi.resetModules();

// Wine 8 cannot set the delay of TCP keep-alive, which fails every connection that the tests' own fetch makes.
// The command line that they start is left as it is.
Socket.prototype.setKeepAlive = function () {
  return this;
};
