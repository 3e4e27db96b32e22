import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { exitCodeOf } from '../../scripts/lib/run.js';
import { windowsNode } from '../../scripts/lib/windows-node.js';
import { scratchDir } from '../support/scratch';

/** Wine shows this machine's files as drive Z. */
export const windowsPath = (path: string) => `Z:${path.replaceAll('/', '\\')}`;

/** A new Windows 10 with its own drive C and Credential Manager. All that runs in it ends with the test. */
export async function startWine() {
  const dir = scratchDir();
  const env = {
    PATH: process.env.PATH,
    HOME: dir,
    // Wine takes the encoding of file names from the locale.
    LANG: 'C.UTF-8',
    WINEPREFIX: join(dir, 'prefix'),
    WINEDEBUG: '-all',
    // No offer to download .NET or a browser, and no entries in the desktop's menus.
    WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
    NODE_PATH: windowsPath(windowsNode.modules),
    NO_COLOR: '1',
  };

  async function run(command: string, args: string[], more = {}) {
    // Node under Wine cannot write to a Unix pipe.
    const path = join(dir, 'output.txt');
    const file = openSync(path, 'w');
    const code = await exitCodeOf(command, args, { env: { ...env, ...more }, stdio: ['ignore', file, file] });
    closeSync(file);
    return { code, output: readFileSync(path, 'utf8') };
  }

  onTestFinished(async () => {
    await run('wineserver', ['--kill']);
    await run('wineserver', ['--wait']);
  });
  const made = await run('wine', ['winecfg', '-v', 'win10']);
  if (made.code !== 0) throw new Error(`Wine did not start:\n${made.output}`);
  return { node: (args: string[], more = {}) => run('wine', [windowsNode.executable, ...args], more) };
}
