import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { npm, SetupError } from './run.js';

/** Downloads an npm package into the empty `folder`, without installing it, and gives the tarball's name. */
export async function downloadTarball(spec, integrity, folder) {
  await npm(['pack', '--ignore-scripts', '--loglevel=error', spec], { cwd: folder });
  const [tarball] = await readdir(folder);
  const hash = createHash('sha512');
  await pipeline(createReadStream(join(folder, tarball)), hash);
  if (`sha512-${hash.digest('base64')}` !== integrity) {
    throw new SetupError(`${spec} does not have the expected checksum, so it was not used.`);
  }
  return tarball;
}
