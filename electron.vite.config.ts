import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'electron-vite';
import { alias } from './scripts/lib/aliases.js';
import { assemblyScript } from './scripts/lib/assemblyscript.js';
import { licenceList } from './scripts/lib/notices.js';

// The targets are those of Electron 33, the oldest runtime that the app supports.
export default defineConfig({
  main: {
    plugins: [assemblyScript()],
    resolve: { alias },
    build: {
      license: licenceList('main'),
      target: 'node20.18',
      rolldownOptions: {
        input: 'src/main/index.ts',
        // Chunks stay beside the entry, so that any of them finds the worker by the same relative path.
        output: { format: 'es', entryFileNames: 'index.js', chunkFileNames: '[name]-[hash].js' },
      },
    },
  },
  preload: {
    build: {
      license: licenceList('preload'),
      target: 'node20.18',
      rolldownOptions: {
        input: 'src/preload/index.ts',
        // A sandboxed preload cannot be an ES module.
        output: { format: 'cjs', entryFileNames: 'index.cjs' },
      },
    },
  },
  renderer: {
    plugins: [svelte({ configFile: false })],
    // Inlined assets would need data: addresses in the content security policy.
    build: { target: 'chrome130', assetsInlineLimit: 0, license: licenceList('renderer') },
  },
});
