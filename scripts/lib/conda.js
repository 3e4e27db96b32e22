import { join } from 'node:path';
import { cachePath, isMade, makeOnce } from './cache.js';
import { onPath, run, say, SetupError } from './run.js';

/** The conda-forge package of each program that tests and benchmarks run. */
const packages = { minio: 'minio-server', rclone: 'rclone', s5cmd: 's5cmd', actionlint: 'actionlint' };

export const hasProgram = (program) => onPath(program) || isMade(cachePath(program));

/** The command that runs `program`: the one on the PATH, else one installed into the user's cache. */
export async function ensureProgram(program) {
  if (!Object.hasOwn(packages, program)) {
    throw new SetupError(`Unknown program "${program}". Choose from ${Object.keys(packages).join(', ')}.`);
  }
  if (onPath(program)) return program;
  const prefix = cachePath(program);
  await makeOnce(prefix, () => installFromConda(packages[program], prefix));
  return process.platform === 'win32'
    ? join(prefix, 'Library', 'bin', `${program}.exe`)
    : join(prefix, 'bin', program);
}

export async function installFromConda(spec, prefix, flags = []) {
  if (!onPath('micromamba')) {
    throw new SetupError(
      `${spec} is installed from conda-forge with micromamba, which is not on the PATH. To get it, see\n` +
        `  https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html`,
    );
  }
  say(`Installing ${spec} from conda-forge into ${prefix}`);
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  await run('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, ...channel, ...flags, spec]);
}
