// Programs that only a few tests need. Where one cannot be had, those tests are left out and named.
import { ensureProgram, hasProgram } from './conda.js';
import { say, SetupError } from './run.js';
import { ensureWindowsNode, hasWindowsNode } from './windows-node.js';

const program = (name) => ({ isThere: () => hasProgram(name), ensure: () => ensureProgram(name) });

const extras = {
  minio: {
    ...program('minio'),
    tests:
      'uploads to real S3 (test/peers/minio.test.ts, half of test/practice/storage.test.ts): needs MinIO',
  },
  actionlint: {
    ...program('actionlint'),
    tests: 'the check of the GitHub workflow (test/packaging/workflow.test.ts): needs actionlint',
  },
  windows: {
    isThere: hasWindowsNode,
    ensure: ensureWindowsNode,
    tests: 'the tests on Windows’s own Node (test/windows): needs that Node, and Wine',
  },
};

const mustRunAll = () => process.env.READLIFT_TEST_ALL === '1';

export async function installExtras() {
  for (const { ensure } of Object.values(extras)) {
    await ensure().catch((error) => {
      if (mustRunAll() || !(error instanceof SetupError)) throw error;
      say(`${error.message}\nGoing on without it.`);
    });
  }
}

/** The names of those that are not installed. It throws instead where every test must run. */
export function missingExtras() {
  const missing = Object.keys(extras).filter((name) => !extras[name].isThere());
  if (missing.length > 0 && mustRunAll()) {
    throw new SetupError(`READLIFT_TEST_ALL=1 allows no test to be left out.\n${leftOutText(missing)}`);
  }
  return missing;
}

export function leftOutText(missing) {
  return [
    'Left out on this machine:',
    ...missing.map((name) => `  - ${extras[name].tests}`),
    '"npm run setup" installs what is missing, or says why it cannot.',
  ].join('\n');
}
