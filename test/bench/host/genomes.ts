/** Real genomes from Debian's packages, unpacked into the development cache. */
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { cachePath, makeOnce } from '../../../scripts/lib/cache.js';
import { hostEnv } from '../../support/built';

/** A folder that `make` fills once. */
export async function cached(name: string, make: (folder: string) => unknown): Promise<string> {
  const folder = cachePath(join('host-bench', name));
  await makeOnce(folder, async () => {
    mkdirSync(folder);
    await make(folder);
  });
  return folder;
}

export const debianPackage = (name: string) =>
  cached(name, (cwd) => {
    execFileSync('apt-get', ['download', '-qq', name], { cwd, env: hostEnv(), stdio: 'pipe' });
    const [archive] = readdirSync(cwd);
    execFileSync('dpkg-deb', ['-x', archive, '.'], { cwd });
    rmSync(join(cwd, archive));
  });

const SOURCES = {
  human: { 'vt-examples': /ref\/20\.fa\.gz$/, 'smalt-examples': /hs37chrXtrunc\.fa\.gz$/ },
  bacteria: { 'ragout-examples': /references\/.*\.fasta\.gz$/ },
  viruses: { 'bowtie2-examples': /lambda_virus\.fa\.gz$/, 'gasic-examples': /genomes\/.*\.fasta\.gz$/ },
  'P. falciparum': { 'smalt-examples': /genome_1\.fa\.gz$/ },
};
export type Organism = keyof typeof SOURCES;

async function filesOf(organism: Organism): Promise<string[]> {
  const paths = [];
  for (const [name, pattern] of Object.entries(SOURCES[organism])) {
    const folder = await debianPackage(name);
    const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
    paths.push(...files.filter((file) => pattern.test(file)).map((file) => join(folder, file)));
  }
  return paths;
}

/** An organism's sequences in capitals, with an N between each two. */
export async function genomeOf(organism: Organism): Promise<Buffer> {
  const folder = await cached(`genome-${organism}`, async (into) => {
    const text = (await filesOf(organism)).map((path) => gunzipSync(readFileSync(path)).toString('latin1'));
    const bases = text.join('\n').replace(/^>.*/gm, 'N').replace(/\s/g, '').toUpperCase();
    writeFileSync(join(into, 'bases'), bases.replace(/[^ACGT]+/g, 'N'), 'latin1');
  });
  return readFileSync(join(folder, 'bases'));
}
