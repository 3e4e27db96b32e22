/** Today's engine, on a copy of the data folder that the story left in a format. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { openEngine } from '../../src/main/engine';
import { openConfFile } from '../../src/main/settings/settings-file';
import {
  entryNames,
  fixtureText,
  keychainOf,
  NEUTRAL,
  renaming,
  restoreLedger,
  restoreReads,
  swapped,
  type Swaps,
} from '../fixtures/fixture';
import { workerPath } from '../support/built';
import { startLab } from '../support/lab';
import { scratchDir } from '../support/scratch';
import { fetchTokens } from '../support/sign-in';
import { storeAgain } from './stored-files';

/** `unfinished` are the submissions that can go on with no person. */
export function copiesOf(format: number, unfinished: string[]) {
  const stored = (name: string) => fixtureText(format, name);

  async function openCopy({
    swaps = [] as Swaps,
    service = NEUTRAL as { baseUrl: string; authUrl: string },
    files = ['settings.json', 'sign-ins.json'],
    env = {},
  } = {}) {
    const home = scratchDir();
    restoreLedger(format, join(home, 'ledger.sqlite'), swaps);
    for (const name of files) writeFileSync(join(home, name), swapped(stored(name), swaps));
    const names = renaming(entryNames(NEUTRAL.home, NEUTRAL), entryNames(home, service));
    const keychain = keychainOf(JSON.parse(swapped(stored('keychain.json'), [...names, ...swaps])));
    const engine = await openEngine({
      home,
      env,
      keychain,
      openSettingsFile: openConfFile,
      workerPath: workerPath(),
    });
    onTestFinished(() => engine.close());
    return { ...engine, keychain };
  }

  /** A service that holds what the fixture's did of the unfinished submissions, and the reads back in their folders. */
  async function openCopyAtWork() {
    const lab = await startLab({ analyse: false });
    const root = lab.reads.replaceAll('\\', '/');
    mkdirSync(root);
    const { large } = restoreReads(format, root);
    const service = { baseUrl: lab.api.url, authUrl: lab.service.profile.authUrl };
    const swaps: Swaps = [
      [`${NEUTRAL.root}/`, `${root}/`],
      ...renaming({ baseUrl: NEUTRAL.baseUrl, authUrl: NEUTRAL.authUrl }, service),
      [NEUTRAL.token('user_submitter'), (await fetchTokens(lab.service.profile)).refresh_token],
    ];
    swaps.push(...(await storeAgain(lab, format, swaps, `submission_id IN ('${unfinished.join("', '")}')`)));
    const env = { ...lab.env, READLIFT_TOKEN_FILE: undefined };
    return { lab, large, swaps, engine: await openCopy({ swaps, service, env, files: ['sign-ins.json'] }) };
  }

  return { openCopy, openCopyAtWork };
}
