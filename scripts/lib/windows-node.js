// Windows's own Node, and what Vitest needs to run on it under Wine.
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { cachePath, isMade, makeOnce } from './cache.js';
import { installFromConda } from './conda.js';
import { downloadTarball } from './npm-tarball.js';
import { readJson, root } from './project.js';
import { onPath, run, SetupError } from './run.js';
import { ensureSystemPackages } from './system-packages.js';

const NODE_VERSION = '22';
const BINDING = '@rolldown/binding-win32-x64-msvc';

// npm installs the native part of Vite's compiler for this system alone, but the lockfile lists them all.
const { packages } = readJson(join(root, 'package-lock.json'));
const binding = packages[`node_modules/vite/node_modules/${BINDING}`] ?? packages[`node_modules/${BINDING}`];

const nodeFolder = cachePath(`windows-node-${NODE_VERSION}`);

export const windowsNode = {
  executable: join(nodeFolder, 'node.exe'),
  /** For NODE_PATH. */
  modules: cachePath(`windows-rolldown-${binding.version}`),
};

export const hasWindowsNode = () => onPath('wine') && isMade(nodeFolder) && isMade(windowsNode.modules);

export async function ensureWindowsNode() {
  if (process.platform !== 'linux' || process.arch !== 'x64') {
    throw new SetupError('Windows’s Node is run under Wine only on Linux for x64.');
  }
  // First, since Wine is large and of no use without it.
  await makeOnce(nodeFolder, () =>
    installFromConda(`nodejs=${NODE_VERSION}`, nodeFolder, ['--platform', 'win-64', '--no-deps']),
  );
  await ensureSystemPackages('windows');
  await makeOnce(windowsNode.modules, async () => {
    const folder = join(windowsNode.modules, BINDING);
    await mkdir(folder, { recursive: true });
    const tarball = await downloadTarball(`${BINDING}@${binding.version}`, binding.integrity, folder);
    await run('tar', ['-xzf', tarball, '--strip-components=1'], { cwd: folder });
    await rm(join(folder, tarball));
    await addRandomLibrary(folder);
  });
}

/** The compiler takes random bytes from a library that Wine 8 lacks. This one forwards to the older call. */
async function addRandomLibrary(folder) {
  await writeFile(join(folder, 'exports.def'), 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n');
  const args = ['--shared', '--entry', '0', '-o', 'bcryptprimitives.dll', 'exports.def'];
  await run('x86_64-w64-mingw32-ld', args, { cwd: folder });
}
