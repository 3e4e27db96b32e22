import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vitest/config';
import { assemblyScript } from './scripts/lib/assemblyscript.js';

export default defineConfig({
  // Svelte's lets tests import the renderer's stores, which use runes.
  plugins: [svelte({ configFile: false }), assemblyScript()],
  test: {
    globalSetup: 'test/support/global-setup.ts',
    setupFiles: 'test/support/clean-env.ts',
    // One more than two cores, as tests also wait for processes and timers.
    maxWorkers: 3,
    // Loading the engine afresh for each file would take longer than most files' tests.
    isolate: false,
    experimental: { fsModuleCache: true, fsModuleCachePath: '.cache/vitest' },
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
    // They start in the order of their names, so the longest tests do not run alone at the end.
    projects: [
      {
        extends: true,
        test: { name: 'builds', include: ['test/{packaging,windows}/*.test.ts'], testTimeout: 300_000 },
      },
      { extends: true, test: { name: 'desktop', include: ['test/e2e/*.test.ts'], testTimeout: 300_000 } },
      {
        extends: true,
        test: { name: 'node', include: ['test/**/*.test.ts'], exclude: ['test/{e2e,packaging,windows}/**'] },
      },
    ],
  },
});
