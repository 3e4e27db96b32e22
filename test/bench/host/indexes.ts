/** The indexes that are measured, added as a person would add them, and Kraken 2's database of the same genome. */
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { root } from '../../../scripts/lib/project.js';
import { keysOf } from '../../../src/main/privacy/host/rule';
import { cliPath } from '../../support/built';
import { startProcess } from '../../support/cli';
import { scratchDir } from '../../support/scratch';
import { cached, debianPackage, genomeOf } from './genomes';
import { seeded } from './simulate';

/** The first has chromosomes 20 and X. The second pads them with random keys to the published index's size. */
export const SIZES = ['two chromosomes', 'full size'] as const;
export type Size = (typeof SIZES)[number];
const PUBLISHED_KEYS = 409_907_949;

async function writeIndex(path: string, size: Size): Promise<void> {
  const keys = keysOf(await genomeOf('human')).sort();
  let distinct = 0;
  for (const key of keys) if (distinct === 0 || key !== keys[distinct - 1]) keys[distinct++] = key;
  const count = size === 'full size' ? PUBLISHED_KEYS : distinct;
  const header = Buffer.from([3, 31, 15, ...new Uint8Array(BigUint64Array.of(BigInt(count)).buffer)]);
  writeFileSync(path, header);
  await appendFile(path, keys.subarray(0, distinct));
  const [low, high] = [seeded(2), seeded(3)];
  for (let left = count - distinct; left > 0; left -= 1 << 20) {
    const words = new Uint32Array(2 * Math.min(left, 1 << 20));
    for (let at = 0; at < words.length; at += 2) {
      words[at] = low() * 2 ** 32;
      words[at + 1] = high() * 2 ** 30;
    }
    await appendFile(path, words);
  }
}

/** Adds an index as "human" to a data folder, and gives what that cost. */
export async function addIndex(size: Size, home: string) {
  const path = join(await cached(`index-${size}`, (folder) => writeIndex(join(folder, 'idx'), size)), 'idx');
  const usage = join(scratchDir(), 'usage');
  const noteUsage = fileURLToPath(new URL('../../support/note-usage.js', import.meta.url));
  const began = performance.now();
  const { code, stderr } = await startProcess(
    process.execPath,
    ['--import', noteUsage, cliPath(), 'host-index', 'add', 'human', path],
    { env: { READLIFT_HOME: home, USAGE_FILE: usage } },
  ).done;
  expect({ code, stderr }).toMatchObject({ code: 0 });
  return { seconds: (performance.now() - began) / 1000, ...JSON.parse(readFileSync(usage, 'utf8')) };
}

/** A data folder's `host-indexes`, made again when the code that lays it out changes. */
export async function addedIndex(size: Size) {
  const layout = createHash('sha256');
  for (const file of ['host/assembly/rule.ts', 'host/table.ts', 'indexes/catalogue.ts'])
    layout.update(readFileSync(join(root, 'src/main/privacy', file)));
  const home = await cached(`added-${size}-${layout.digest('hex').slice(0, 8)}`, (into) =>
    addIndex(size, into),
  );
  const folder = join(home, 'host-indexes');
  return {
    folder,
    table: join(
      folder,
      readdirSync(folder).find((name) => name.endsWith('.table')),
    ),
  };
}

/** The command that classifies reads on one thread and writes nothing. Every other setting is the default. */
export async function krakenCommand(): Promise<string[]> {
  const programs = join(await debianPackage('kraken2'), 'usr/lib/kraken2');
  const files = (folder: string) =>
    Object.entries({ '-H': 'hash', '-t': 'taxo', '-o': 'opts' }).flatMap(([flag, name]) => [
      flag,
      join(folder, name),
    ]);
  const database = await cached('kraken-database', async (cwd) => {
    const rows = (...lines: unknown[][]) => lines.map((fields) => `${fields.join('\t|\t')}\t|\n`).join('');
    writeFileSync(join(cwd, 'nodes.dmp'), rows([1, 1, 'no rank'], [9606, 1, 'species']));
    writeFileSync(
      join(cwd, 'names.dmp'),
      rows([1, 'root', '', 'scientific name'], [9606, 'Homo sapiens', '', 'scientific name']),
    );
    writeFileSync(join(cwd, 'map'), 'human\t9606\n');
    const input = Buffer.concat([Buffer.from('>human\n'), await genomeOf('human'), Buffer.from('\n')]);
    const run = (program: string, ...args: string[]) =>
      execFileSync(
        join(programs, program),
        ['-k', '35', '-l', '31', '-S', '1'.repeat(17) + '01'.repeat(7), ...args],
        {
          cwd,
          input,
          stdio: 'pipe',
        },
      );
    const capacity = Math.round(Number(run('estimate_capacity')) / 0.7);
    // With one taxon, the fast way of building gives the same answers.
    run('build_db', '-F', ...files(cwd), '-n', '.', '-m', 'map', '-c', String(capacity));
  });
  return [join(programs, 'classify'), ...files(database), '-p', '1', '-g', '2', '-O', '-'];
}
