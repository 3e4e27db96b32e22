import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vitest/config';
import { assemblyScript } from './scripts/lib/assemblyscript.js';

export default defineConfig({
  // Svelte's lets tests import the renderer's stores, which use runes.
  plugins: [svelte({ configFile: false }), assemblyScript()],
  test: {
    globalSetup: 'test/support/global-setup.ts',
    setupFiles: 'test/support/clean-env.ts',
    maxWorkers: 2,
    experimental: { fsModuleCache: true, fsModuleCachePath: '.cache/vitest' },
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
    projects: [
      {
        extends: true,
        test: { name: 'node', include: ['test/**/*.test.ts'], exclude: ['test/{e2e,packaging}/**'] },
      },
      {
        extends: true,
        test: { name: 'desktop', include: ['test/{e2e,packaging}/**/*.test.ts'], testTimeout: 300_000 },
      },
    ],
  },
});
