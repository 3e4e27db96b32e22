// The tests that under-wine.test.ts runs on Windows's own Node.
import { defineConfig } from 'vitest/config';
import { assemblyScript } from '../../scripts/lib/assemblyscript.js';
import { root } from '../../scripts/lib/project.js';

export default defineConfig({
  root,
  plugins: [assemblyScript()],
  test: {
    include: ['test/portability/*.test.ts', 'test/peers/keychain.test.ts'],
    setupFiles: ['test/support/clean-env.ts', 'test/windows/inside-setup.ts'],
    // The command line comes ready built: its package is the same for every system.
    provide: { appDir: process.env.READLIFT_BUILT_APP, hostEnv: { ...process.env }, underWine: true },
    // Files are slow to open under Wine, so one process loads the modules once.
    maxWorkers: 1,
    isolate: false,
    cache: false,
    testTimeout: 180_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
