/** Electron's entry. */
import { fileURLToPath } from 'node:url';
import { startDesktop } from './desktop/start';

const built = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

startDesktop({
  preload: built('preload/index.cjs'),
  renderer: built('renderer'),
  resources: built('../resources'),
  // A worker thread cannot be started from inside the archive, so packaging leaves it beside it.
  worker: built('node/worker.cjs').replace(/app\.asar(?=[\\/])/, 'app.asar.unpacked'),
});
