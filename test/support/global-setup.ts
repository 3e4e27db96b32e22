import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { leftOutText, missingExtras } from '../../scripts/lib/extras.js';
import { root } from '../../scripts/lib/project.js';
import { policyPlaces } from '../../src/main/settings/policy-file';

/** Gives the run an app folder of its own to build into; inside the checkout, so that native modules resolve. */
async function setUp(project) {
  const policy = policyPlaces(process.env).machine.find((path) => existsSync(path));
  if (policy)
    throw new Error(
      `The tests would obey ${policy}, and use its service and folders. Run them on a machine with no policy.`,
    );

  const missing = missingExtras();
  project.provide('missingExtras', missing);

  await mkdir(join(root, '.cache'), { recursive: true });
  const appDir = await mkdtemp(join(root, '.cache', 'app-'));
  for (const name of ['package.json', 'resources']) {
    await cp(join(root, name), join(appDir, name), { recursive: true });
  }
  project.provide('appDir', appDir);
  project.provide('hostEnv', { ...process.env });
  return async () => {
    await rm(appDir, { recursive: true, force: true, maxRetries: 5 });
    // Every project is set up, but the run needs telling only once.
    if (missing.length > 0 && project.isRootProject()) console.warn(leftOutText(missing));
  };
}

export default (project) =>
  setUp(project).catch((error) => {
    // Vitest fails to show an error of this file when it comes from the module cache.
    console.error(error.message);
    throw error;
  });
