/** An update feed over TLS, as electron-builder writes one, whose "AppImage" is a script that notes its start. */
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { startTlsServer } from './peers/proxy';
import { scratchDir } from './scratch';

export async function startFeed(version = '99.0.0') {
  const startedNote = join(scratchDir(), 'started');
  const program = `#!/bin/sh\ntouch '${startedNote}'\n`;
  const sha512 = createHash('sha512').update(program).digest('base64');
  const listing = (url = `Readlift-${version}.AppImage`) =>
    `version: ${version}\nfiles:\n  - url: ${url}\n    sha512: ${sha512}\n`;
  const served: { listing: string | null; program: string } = { listing: listing(), program };
  const requests: { path: string; headers: object }[] = [];
  const server = await startTlsServer(({ url = '', headers }, response) => {
    const [path] = url.split('?');
    requests.push({ path, headers });
    const body = path.endsWith('.yml') ? served.listing : served.program;
    response.writeHead(body === null ? 404 : 200).end(body);
  });
  return {
    url: `${server.url}/readlift`,
    caFile: server.caFile,
    program,
    listing,
    served,
    requests,
    startedNote,
  };
}
