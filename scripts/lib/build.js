import { chmod, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build as viteBuild } from 'vite';
import { alias } from './aliases.js';
import { assemblyScript } from './assemblyscript.js';
import { licenceList, writeNotices } from './notices.js';
import { manifest, root } from './project.js';

async function buildForNode(outDir, part, { input, output, external }) {
  await viteBuild({
    root,
    configFile: false,
    logLevel: 'warn',
    publicDir: false,
    plugins: [assemblyScript()],
    resolve: { alias },
    // Everything is bundled but the native modules, which are the package's only dependencies.
    ssr: { noExternal: true, external: Object.keys(manifest.dependencies) },
    build: {
      ssr: true,
      target: 'node20.18',
      outDir: join(outDir, 'node'),
      emptyOutDir: false,
      license: licenceList(part),
      rolldownOptions: { input, output, external },
    },
  });
  // Packaging unpacks this folder from the archive, away from the manifest that says its files are ES modules.
  await writeFile(join(outDir, 'node', 'package.json'), '{ "type": "module" }\n');
}

const builders = {
  async worker(outDir) {
    await buildForNode(outDir, 'worker', {
      input: 'src/main/worker.ts',
      // The pool loads it with require, and Node aborts when a thread is ended in a require of an ES module.
      output: { format: 'cjs', exports: 'named', entryFileNames: 'worker.cjs', codeSplitting: false },
    });
    await buildForNode(outDir, 'lab-files', {
      input: 'src/main/lab-files.ts',
      output: { entryFileNames: 'lab-files.js', codeSplitting: false },
    });
    // The thread pool is CommonJS, and looks for its own worker.js beside itself.
    await buildForNode(outDir, 'piscina', {
      input: ['main.js', 'worker.js'].map((name) => join(root, 'node_modules', 'piscina', 'dist', name)),
      output: { format: 'cjs', entryFileNames: 'piscina/[name].js', chunkFileNames: 'piscina/[name].js' },
      // It loads this only to change a thread's priority.
      external: ['@napi-rs/nice'],
    });
    await writeFile(join(outDir, 'node', 'piscina', 'package.json'), '{ "type": "commonjs" }\n');
  },

  async cli(outDir) {
    await buildForNode(outDir, 'readlift', {
      input: 'src/main/cli/index.ts',
      // Chunks stay beside the entry, so that any of them finds the worker by the same relative path.
      output: { entryFileNames: 'readlift.js', chunkFileNames: '[name]-[hash].js' },
    });
    await chmod(join(outDir, 'node', 'readlift.js'), 0o755);
  },

  async desktop(outDir) {
    const electronVite = await import('electron-vite');
    // electron-vite finds its entries from the working folder.
    process.chdir(root);
    await electronVite.build({ logLevel: 'warn', build: { outDir, emptyOutDir: true } });
  },
};

/** Adds one part ("worker", "cli" or "desktop") to the absolute folder `outDir`. */
export async function buildPart(outDir, part) {
  process.env.NODE_ENV = 'production';
  await builders[part](outDir);
}

/** Builds afresh into the absolute folder `outDir`: the command line, its worker and, unless left out, the app. */
export async function build(outDir, { desktop = true } = {}) {
  await rm(join(outDir, 'node'), { recursive: true, force: true });
  await buildPart(outDir, 'worker');
  await buildPart(outDir, 'cli');
  if (desktop) await buildPart(outDir, 'desktop');
  writeNotices(outDir);
}
