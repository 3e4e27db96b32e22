/** What threads run: the check pool calls the default export, and the others start this file themselves. */
import { parentPort, workerData } from 'node:worker_threads';
import { serveIndexBuild } from './privacy/indexes/build-worker';
import { servePreparing } from './privacy/prepare/prepare-worker';
import { serveHashes } from './reads/hash-worker';

export { answer as default } from './reads/check-worker';

if (parentPort && workerData === 'hash') serveHashes(parentPort);
if (parentPort && workerData === 'prepare') servePreparing(parentPort);
if (parentPort && workerData === 'host-index') serveIndexBuild(parentPort);
