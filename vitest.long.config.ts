import { defineConfig } from 'vitest/config';
import { assemblyScript } from './scripts/lib/assemblyscript.js';

/** Benchmarks, soaks, the fixture and the screenshots use the tests' support, but run only when asked for, and one at a time. */
export default defineConfig({
  plugins: [assemblyScript()],
  test: {
    include: ['test/{bench,soak,model,fixtures,manual}/**/*.long.ts'],
    globalSetup: 'test/support/global-setup.ts',
    setupFiles: 'test/support/clean-env.ts',
    fileParallelism: false,
    disableConsoleIntercept: true,
    testTimeout: 3_600_000,
    hookTimeout: 600_000,
    expect: { poll: { timeout: 300_000, interval: 20 } },
  },
});
