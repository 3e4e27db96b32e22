/** A data folder as the build of the last release of format 1 left it, killed in the middle of its work. */
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { query, rechain } from '../fixtures/dump';
import { NEUTRAL, renaming, restoreLedger, restoreReads, type Swaps } from '../fixtures/fixture';
import { OS_USER } from '../fixtures/save';
import { runCli } from '../support/cli';
import { startLab } from '../support/lab';
import { scratchDir } from '../support/scratch';
import { carriesOn } from './carry-on';
import { storeAgain } from './stored-files';

const FORMAT = '1-build';

test('its audit log verifies up to the same head', async () => {
  const home = scratchDir();
  const ledger = join(home, 'ledger.sqlite');
  restoreLedger(FORMAT, ledger);
  const [{ seq, hash }] = query(ledger, 'SELECT seq, hash FROM events ORDER BY seq DESC LIMIT 1');
  const verdict = await runCli(['audit', 'verify', '--json'], { env: { READLIFT_HOME: home } });
  expect(verdict.json()).toMatchObject({ intact: true, entries: seq, head: hash });
});

// Its paths are joined with slashes.
test.skipIf(process.platform === 'win32')(
  'all its work carries on to its jobs, and nothing is sent again',
  async () => {
    const lab = await startLab({ analyse: false });
    mkdirSync(lab.reads);
    restoreReads(FORMAT, lab.reads);
    const swaps: Swaps = [
      [`${NEUTRAL.root}/`, `${lab.reads}/`],
      ...renaming(
        { baseUrl: NEUTRAL.baseUrl, authUrl: NEUTRAL.authUrl },
        { baseUrl: lab.api.url, authUrl: lab.service.profile.authUrl },
      ),
    ];
    swaps.push(...(await storeAgain(lab, FORMAT, swaps, 'file_id IS NOT NULL')));
    const env = { ...lab.env, READLIFT_HOME: scratchDir() };
    const ledger = join(env.READLIFT_HOME, 'ledger.sqlite');
    restoreLedger(FORMAT, ledger, swaps);
    rechain(ledger, swaps, OS_USER);
    await carriesOn(lab, env);
  },
);
