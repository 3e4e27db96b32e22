import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { binOf, readJson } from '../../scripts/lib/project.js';
import { cliPath, lacks } from '../support/built';
import { scratchDir } from '../support/scratch';
import { startWine, windowsPath } from './wine';

const NOT_FOR_WINDOWS = [
  'a refused permission is not tried again',
  'names that only Linux tells apart stay apart',
  'with no keychain, login refuses before the browser and names the way out',
];
const NEED_JUNCTIONS = [
  'a typed path keeps its links, and need not exist',
  'a folder that is also reached through a junction counts once',
];

test.skipIf(lacks('windows'))(
  'the portability and keychain tests pass on Windows’s own Node',
  { timeout: 900_000 },
  async () => {
    cliPath();
    const wine = await startWine();
    const report = join(scratchDir(), 'report.json');
    const { code, output } = await wine.node(
      [
        windowsPath(binOf('vitest')),
        'run',
        '--config=test/windows/inside.config.js',
        '--configLoader=native',
        '--reporter=verbose',
        '--reporter=json',
        `--outputFile=${windowsPath(report)}`,
      ],
      { READLIFT_BUILT_APP: windowsPath(inject('appDir')) },
    );
    expect(code, output).toBe(0);

    const results = readJson(report).testResults.flatMap((file) => file.assertionResults);
    const skipped = results.filter(({ status }) => status !== 'passed').map(({ title }) => title);
    expect(skipped.sort()).toEqual([...NOT_FOR_WINDOWS, ...NEED_JUNCTIONS].sort());
  },
);
