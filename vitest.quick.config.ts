import { defineConfig } from 'vitest/config';
import whole from './vitest.config';

/** The rules, the parsers and the manual: tests that open no window and wait for no run. */
export default defineConfig({
  ...whole,
  test: {
    ...whole.test,
    projects: undefined,
    include: [
      'test/{shared,renderer,manual,model}/*.test.ts',
      'test/main/{account,desktop,intake,ledger,reads,secrets,service,settings,support}/**/*.test.ts',
      'test/main/submissions/status.test.ts',
      'test/main/transfer/{part-plan,pool}.test.ts',
      'test/compatibility/{formats,policy-1}.test.ts',
    ],
  },
});
