import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { makeOnce } from './cache.js';
import { readJson, root } from './project.js';

const QUERY = '?wasm';
const FLAGS = ['-O3', '--runtime', 'stub', '--enable', 'simd', '--noAssert'];

/** The compiler takes seconds to start, so its output is kept for as long as nothing changes. */
async function compile(path) {
  const source = await readFile(path, 'utf8');
  const { version } = readJson(join(root, 'node_modules', 'assemblyscript', 'package.json'));
  const hash = createHash('sha256').update([version, ...FLAGS, source].join('\n'));
  const output = join(root, '.cache', 'wasm', `${hash.digest('hex')}.wasm`);
  await makeOnce(output, async () => {
    const { main } = await import('assemblyscript/asc');
    const { error, stderr } = await main(['source.ts', '--outFile', output, ...FLAGS], {
      readFile: (name) => (name === 'source.ts' ? source : null),
    });
    if (error) throw new Error(`${path} did not compile:\n${stderr.toString()}`);
  });
  return readFile(output, 'base64');
}

/** Lets a module import one AssemblyScript file, as `./file.ts?wasm`, and get WebAssembly in base 64. */
export const assemblyScript = () => ({
  name: 'assemblyscript',
  enforce: 'pre',
  async load(id) {
    if (id.endsWith(QUERY)) return `export default '${await compile(id.slice(0, -QUERY.length))}';`;
  },
});
