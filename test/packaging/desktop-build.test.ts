import { listPackage } from '@electron/asar';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';
import { beforeAll, describe, expect, test } from 'vitest';
import { manifest, root } from '../../scripts/lib/project.js';
import { button, checksumsOf, receivedBy, submit, watchItSucceed, writePairs } from '../e2e/steps';
import { dropOn, SANDBOX_ARGS, startWorkstation } from '../support/app';
import { electronRuntime } from '../support/built';
import { startProcess } from '../support/cli';
import { startTestService } from '../support/practice';
import { ownedDir, scratchDir } from '../support/scratch';
import { completeSignIn } from '../support/sign-in';
import { copyProject, expectMainJob, linkPackages, npmEnv } from './steps';

const run = promisify(execFile);

const dist = (project, ...flags) =>
  run(process.execPath, ['scripts/dist.js', ...flags], { cwd: project, env: npmEnv() });

/** A web browser that only notes the address it is given. */
function standInBrowser() {
  const folder = scratchDir();
  const note = join(folder, 'address');
  const script = `#!/bin/sh\nprintf %s "$1" > "${note}.part" && mv "${note}.part" "${note}"\n`;
  writeFileSync(join(folder, 'xdg-open'), script, { mode: 0o755 });
  return {
    env: { PATH: folder + delimiter + process.env.PATH },
    async address() {
      await expect.poll(() => existsSync(note)).toBe(true);
      return readFileSync(note, 'utf8');
    },
  };
}

describe.runIf(process.platform === 'linux')('the app from its tar.gz', () => {
  let installed;
  const resource = (...names) => join(installed, 'resources', ...names);

  beforeAll(async () => {
    const [project, place] = [ownedDir(), ownedDir()];
    try {
      const { stdout } = await dist(copyProject(project.path), '--test-build', '--only', 'tar.gz');
      const archive = stdout.trim().split('\n').at(-1);
      expect(archive).toMatch(/-TEST-BUILD\.tar\.gz$/);
      installed = join(place.path, 'Lab programs');
      mkdirSync(installed);
      await run('tar', ['-xzf', archive, '--strip-components=1', '-C', installed]);
    } finally {
      await project.remove();
    }
    return place.remove;
  }, 900_000);

  /** The fuses keep a debugger out of the main process, so only the page can be driven. */
  async function launch(env) {
    const args = [...SANDBOX_ARGS, '--remote-debugging-port=0'];
    const app = startProcess(join(installed, 'readlift-app'), args, { env, cwd: scratchDir() });
    const [, address] = await app.untilStderr(/DevTools listening on (\S+)\n/);
    const [context] = (await chromium.connectOverCDP(address)).contexts();
    await expect.poll(() => context.pages().map((page) => page.url())).toEqual(['readlift://app/']);
    return { ...app, page: context.pages()[0] };
  }

  test('signs in, makes one job, and is still signed in for the next start and its command line', async () => {
    const service = await startTestService();
    const browser = standInBrowser();
    // No job is posted unless the lab folder's process starts, from the app and from its command line.
    const labFolder = { READLIFT_LAB_FOLDER: scratchDir() };
    const { env } = await startWorkstation({ env: { ...service.env, ...browser.env, ...labFolder } });
    const reads = writePairs(['Alpha', 'Beta']);

    const first = await launch(env);
    await first.page
      .getByRole('button', { name: /^Sign in/ })
      .first()
      .click();
    await completeSignIn(await browser.address());
    await first.page.getByText('Drop a run folder').waitFor();
    await dropOn(first.page, [reads.folder]);
    await first.page.getByLabel('Name of Beta').waitFor();
    await first.page.getByLabel('Sample type').selectOption({ label: 'Stool' });
    await submit(first.page);
    await watchItSucceed(first.page);
    expect((await service.jobs()).map(receivedBy)).toEqual([checksumsOf(reads.files)]);
    first.child.kill('SIGTERM');
    await first.done;

    const second = await launch(env);
    await button(second.page, 'Analyses').click();
    await second.page.getByText('Run 7').first().waitFor();

    const link = join(scratchDir(), 'readlift');
    symlinkSync(resource('bin', 'readlift'), link);
    await expectMainJob(link, env, service);
    second.child.kill('SIGTERM');
    await second.done;
  });

  test('its command line heeds NODE_EXTRA_CA_CERTS, and not NODE_OPTIONS', async () => {
    const home = scratchDir();
    const missing = join(home, 'hospital.pem');
    const service = await startTestService();
    const env = {
      ...service.env,
      READLIFT_BASE_URL: service.env.READLIFT_BASE_URL.replace('http:', 'https:'),
      READLIFT_HOME: home,
      NODE_EXTRA_CA_CERTS: missing,
      NODE_OPTIONS: `--require ${join(home, 'no-such-module')}`,
    };
    const doctor = startProcess(resource('bin', 'readlift'), ['doctor'], { env });
    expect((await doctor.done).stdout).toContain(missing);
  });

  test('so does its window', async () => {
    const folder = scratchDir();
    const [missing, module, mark] = ['hospital.pem', 'module.cjs', 'loaded'].map((name) =>
      join(folder, name),
    );
    writeFileSync(module, `require('node:fs').writeFileSync(${JSON.stringify(mark)}, '');`);
    const service = await startTestService();
    const { env } = await startWorkstation({ env: service.env });
    const app = await launch({
      ...env,
      READLIFT_BASE_URL: service.env.READLIFT_BASE_URL.replace('http:', 'https:'),
      NODE_EXTRA_CA_CERTS: missing,
      NODE_OPTIONS: `--require ${module}`,
    });
    const report = await app.page.evaluate(() => window.readlift.invoke('diagnostics:run'));
    expect([JSON.stringify(report).includes(missing), existsSync(mark)]).toEqual([true, false]);
    app.child.kill('SIGTERM');
    await app.done;
  });

  test('has its fuses set', async () => {
    const wire = await getCurrentFuseWire(join(installed, 'readlift-app'));
    const isOn = (name) => String.fromCharCode(wire[FuseV1Options[name]]) === '1';
    const fuses = {
      RunAsNode: true,
      EnableNodeOptionsEnvironmentVariable: true,
      EnableNodeCliInspectArguments: false,
      OnlyLoadAppFromAsar: true,
      EnableEmbeddedAsarIntegrityValidation: true,
      EnableCookieEncryption: true,
      GrantFileProtocolExtraPrivileges: false,
    };
    expect(Object.fromEntries(Object.keys(fuses).map((name) => [name, isOn(name)]))).toEqual(fuses);
  });

  test('holds only what runs', () => {
    const paths = listPackage(resource('app.asar'), { isPack: false });
    const under = (folder) =>
      paths
        .filter((path) => new RegExp(`^${folder}/[^/]+$`).test(path))
        .map((path) => path.split('/').at(-1));
    expect(under('').sort()).toEqual(['node_modules', 'out', 'package.json', 'resources']);
    expect(under('/out').sort()).toEqual(['main', 'node', 'preload', 'renderer']);
    expect(under('/node_modules').sort()).toEqual(['@photostructure', 'keytar', 'node-gyp-build']);
    expect(under('/node_modules/keytar/prebuilds')).toEqual([`linux-${process.arch}`]);
    expect(paths.filter((path) => /\.(ts|map|md|c|cc|cpp|h|svelte)$/.test(path))).toEqual([]);
    const icons = readdirSync(join(root, 'resources', 'tray')).filter((name) => name.endsWith('.png'));
    expect(under('/resources/tray').sort()).toEqual(icons.sort());
    expect(existsSync(resource('default_app.asar'))).toBe(false);
  });

  test('names no address for updates', () => {
    expect(readFileSync(resource('app-update.yml'), 'utf8')).toBe(
      "provider: generic\nurl: ''\nupdaterCacheDirName: readlift-updater\n",
    );
  });

  test('carries the manual, and the licences of what it bundles and installs', () => {
    const notices = readFileSync(resource('THIRD-PARTY-NOTICES.txt'), 'utf8');
    for (const name of [
      'svelte',
      'zod',
      'commander',
      'dejavu-fonts-ttf',
      '@github/keytar',
      'electron-updater',
      'lazy-val',
    ]) {
      expect(notices).toMatch(new RegExp(`^${name} \\d.*\n\n.+`, 'm'));
    }
    expect(notices).not.toMatch(/^vitest /m);
    expect(existsSync(join(installed, 'LICENSES.chromium.html'))).toBe(true);
    expect(readFileSync(resource('manual', 'README.md'), 'utf8')).toContain(`# ${manifest.productName}`);
    expect(existsSync(resource('manual', 'docs', 'it', 'install.md'))).toBe(true);
  });
});

test('no release is made from the fallback runtime', async ({ skip }) => {
  skip(!electronRuntime().isFallback, 'The official Electron is installed');
  const project = linkPackages(copyProject(scratchDir()));
  await expect(dist(project)).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/A release cannot be made from this Electron[^]*--test-build/),
  });
  expect(existsSync(join(project, 'dist'))).toBe(false);
});
