import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Updates } from '../../../src/main/desktop/updates/updates';
import { systemClock } from '../../../src/main/support/clock';
import { posting } from '../../support/faults';
import { FLAGS, startLab } from '../../support/lab';
import { policyFile } from '../../support/policy';
import { writePair } from '../../support/reads';
import { writeFileIn } from '../../support/runs';
import { scratchDir } from '../../support/scratch';
import { startFeed } from '../../support/update-feed';

const agree = () => Promise.resolve(true);

/** Its AppImage is missing, so an installation that gets as far as replacing it fails. */
async function startUpdates(kind: 'appimage' | 'other' = 'appimage') {
  vi.stubEnv('APPIMAGE', join(scratchDir(), 'Readlift.AppImage'));
  onTestFinished(() => void vi.unstubAllEnvs());
  const [lab, feed] = await Promise.all([startLab({ analyse: false }), startFeed()]);
  const file = policyFile();
  const engine = await lab.engine({ policyPlaces: file.places });
  const configFile = writeFileIn(scratchDir(), 'app-update.yml', 'updaterCacheDirName: files');
  const updates = new Updates(engine, { kind, configFile, quit: () => undefined });
  onTestFinished(() => updates.close());
  updates.start();
  async function nameFeed(updateUrl: string | null = feed.url) {
    file.write({ updateUrl: updateUrl ?? undefined, locked: { caFile: feed.caFile } });
    await engine.settings.refresh();
  }
  const shows = (view: object) => expect.poll(() => updates.view()).toMatchObject(view);
  const fails = (words: string) => shows({ state: 'failed', message: expect.stringContaining(words) });
  const pending = join(engine.home, 'updates', 'files', 'pending');
  return { lab, feed, engine, updates, nameFeed, shows, fails, pending };
}

test('what a feed gets wrong is named, and leaves no file', async () => {
  const { lab, feed, updates, nameFeed, fails, pending } = await startUpdates();
  feed.served.listing = null;
  await nameFeed();
  for (const [served, words] of [
    [{ listing: null }, 'latest-linux.yml answered HTTP 404'],
    [{ listing: '<html>Sign in</html>' }, 'does not list a release'],
    [{ listing: feed.listing().replace('sha512', 'sha2') }, 'is damaged'],
    [{ listing: feed.listing(`${lab.storage.url}/Readlift.AppImage`) }, 'which the policy does not name'],
    [{ listing: feed.listing(), program: feed.program.slice(0, -1) }, 'is damaged'],
  ] as const) {
    Object.assign(feed.served, served);
    updates.lookNow();
    await fails(words);
  }
  expect([readdirSync(pending), lab.storage.seen]).toEqual([[], []]);
  expect(JSON.stringify(feed.requests)).not.toContain('staging');
});

test('where it cannot install, it only tells', async () => {
  const { feed, nameFeed, shows } = await startUpdates('other');
  await nameFeed();
  await shows({ state: 'offered', version: '99.0.0' });
  expect(feed.requests.filter(({ path }) => !path.endsWith('.yml'))).toEqual([]);
});

test('what was agreed to is not installed if the file, the policy or the queue changed meanwhile', async () => {
  const { lab, engine, updates, nameFeed, shows, fails, pending } = await startUpdates();
  const agreements = () =>
    engine.audit.list({ offset: 0, limit: 100 }).items.filter(({ type }) => type === 'update-agreed');
  await nameFeed();
  await shows({ state: 'ready' });
  writeFileSync(join(pending, 'Readlift-99.0.0.AppImage'), 'other bytes');
  await updates.install(agree);
  await fails('was changed or removed');

  updates.lookNow();
  await shows({ state: 'ready' });
  await updates.install(() => nameFeed(null).then(agree));
  expect(updates.view()).toBeNull();

  await nameFeed();
  await shows({ state: 'ready' });
  await updates.install(() => {
    const { hit } = lab.api.fail(posting('/v1/jobs/'), 'hang');
    lab.start('submit', ...writePair(lab.reads, 'A'), ...FLAGS);
    return hit.then(agree);
  });
  expect(agreements()).toEqual([]);
});

test('no process posts while an update is being installed, and one that fails lets them go on', async () => {
  const { lab, engine, updates, nameFeed, shows, fails } = await startUpdates();
  const { submissions } = engine;
  await nameFeed();
  await shows({ state: 'ready' });
  // The mark comes during the upload, so only the post's own transaction can see it in time.
  lab.storage.fail(posting(''), (upload) => (submissions.stopPostsForUpdate('99.0.0'), upload.forward()));
  const files = writePair(lab.reads, 'A');
  const command = lab.start('submit', ...files, ...FLAGS);
  await expect
    .poll(() => submissions.list({ offset: 0, limit: 1 }).items)
    .toMatchObject([{ waitingFor: 'update' }]);
  expect(await lab.service.jobs()).toEqual([]);

  await updates.install(agree);
  await fails('could not be installed');
  expect((await command.done).code).toBe(0);
  await lab.expectOneJobWith(files);
});

test('an installer that never ends stops other processes for ten minutes only', async () => {
  const lab = await startLab({ analyse: false });
  const earlier = await lab.engine({ clock: { ...systemClock, now: () => Date.now() - 601_000 } });
  earlier.submissions.stopPostsForUpdate('99.0.0');
  expect((await lab.run('submit', ...writePair(lab.reads, 'A'), ...FLAGS)).code).toBe(0);
});
