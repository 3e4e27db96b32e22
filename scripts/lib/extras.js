// Programs that only a few tests need. Where one cannot be had, those tests are left out and named.
import { closeSync, openSync, readFileSync } from 'node:fs';
import { ensureProgram, hasProgram } from './conda.js';
import { isRoot, say, SetupError } from './run.js';
import { ensureSystemPackages, hasSystemPackages } from './system-packages.js';
import { ensureWindowsNode, hasWindowsNode } from './windows-node.js';

const CAP_SYS_ADMIN = 1n << 21n;

const mustRunAll = () => process.env.READLIFT_TEST_ALL === '1';

/** A container may have root and the device, yet no right to mount. */
function canMountFuse() {
  try {
    closeSync(openSync('/dev/fuse', 'r+'));
    const [, rights] = /^CapEff:\s*(\w+)/m.exec(readFileSync('/proc/self/status', 'utf8'));
    return isRoot && (BigInt(`0x${rights}`) & CAP_SYS_ADMIN) !== 0n;
  } catch {
    return false;
  }
}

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
  fuse: {
    isThere: () => canMountFuse() && hasSystemPackages('fuse'),
    ensure: async () => canMountFuse() && ensureSystemPackages('fuse'),
    isExcused: () => !canMountFuse(),
    tests: 'the tests on a watched share that hangs: needs root, FUSE and bindfs',
  },
  samba: {
    isThere: () => canMountFuse() && hasSystemPackages('samba'),
    // Debian starts a file server when it is installed, which a developer's computer should not get unasked.
    ensure: async () => mustRunAll() && canMountFuse() && ensureSystemPackages('samba'),
    isExcused: () => !canMountFuse(),
    tests: 'the tests on a real share: needs root, FUSE and Samba, which only .ci/run installs',
  },
};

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
  if (mustRunAll() && missing.some((name) => !extras[name].isExcused?.())) {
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
