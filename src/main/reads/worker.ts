/** What threads run: the check pool calls the default export, and the hasher starts this file itself. */
import { parentPort, workerData } from 'node:worker_threads';
import { serveHashes } from './hash-worker';

export { answer as default } from './check-worker';

if (parentPort && workerData === 'hash') serveHashes(parentPort);
