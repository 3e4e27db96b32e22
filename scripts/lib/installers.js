import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Arch, build, Platform } from 'electron-builder';
import { root } from './project.js';
import { findOnPath } from './run.js';
import { windowsSigning } from './signing.js';

const NO_DOWNLOAD = /ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ECONNRESET|ENETUNREACH|ETIMEDOUT/;

/** What sets this build apart from electron-builder.yml. */
function overrides({ folder, version, isFallback }, isTest) {
  return {
    ...(isFallback && {
      electronDist: folder,
      electronVersion: version,
      // electron-builder removes this only from an Electron that it downloaded.
      afterExtract: ({ appOutDir }) => rm(join(appOutDir, 'resources', 'default_app.asar')),
    }),
    ...(isTest && { artifactName: '${productName}-${version}-${os}-${arch}-TEST-BUILD.${ext}' }),
    ...(process.platform === 'win32' && windowsSigning(process.env)),
    // A deb must name a home page, and the manual is installed with it.
    ...(process.platform === 'linux' && {
      extraMetadata: { homepage: 'file:///opt/Readlift/resources/manual/README.md' },
    }),
  };
}

function prepareEnvironment(isTest) {
  // A workflow passes a secret that is not set as an empty variable, which would be taken for a certificate's path.
  for (const [name, value] of Object.entries(process.env)) {
    if (/^(CSC|APPLE|AZURE)_/.test(name) && value === '') Reflect.deleteProperty(process.env, name);
  }
  if (isTest) process.env.ELECTRON_BUILDER_COMPRESSION_LEVEL ??= '1';
  const sevenZip = process.platform === 'linux' && findOnPath('7za');
  if (sevenZip) process.env.ELECTRON_BUILDER_7ZIP_PATH ??= sevenZip;
}

/**
 * Packages out/ into dist/, as `{ made, skipped }`. On Linux a target whose tool cannot be downloaded is
 * skipped, and `only` names the targets to try.
 */
export async function buildInstallers(runtime, { isTest, only }) {
  prepareEnvironment(isTest);
  const run = (options, hooks) =>
    build({
      projectDir: root,
      publish: 'never',
      config: { ...overrides(runtime, isTest), ...hooks },
      ...options,
    });
  if (process.platform !== 'linux') return { made: await run({ dir: only?.includes('dir') }), skipped: [] };

  const target = (name) => Platform.LINUX.createTarget(name, Arch[process.arch]);
  let pack;
  await run({ targets: target('dir') }, { afterPack: (context) => void (pack = context) });

  const outcome = { made: [pack.appOutDir], skipped: [] };
  for (const name of only ?? pack.packager.platformSpecificBuildOptions.target) {
    if (name === 'dir') continue;
    try {
      outcome.made.push(...(await run({ targets: target(name), prepackaged: pack.appOutDir })));
    } catch (error) {
      if (!NO_DOWNLOAD.test(`${error.code} ${error.message} ${error.cause?.code}`)) throw error;
      outcome.skipped.push(name);
    }
  }
  return outcome;
}
