// Installs everything that the checks and tests need. What is already there is left alone.
import { ensureDependencies } from './lib/dependencies.js';
import { main } from './lib/run.js';
import { ensureSystemPackages } from './lib/system-packages.js';

await main(async () => {
  await ensureDependencies();
  await ensureSystemPackages('tests');
  const { ensureElectron } = await import('./lib/electron.js');
  const { installExtras } = await import('./lib/extras.js');
  await ensureElectron();
  await installExtras();
});
