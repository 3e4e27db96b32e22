/** The process that checks.js times. */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createChecker } from '../../src/main/reads/checker';
import { statisticsOf } from '../../src/main/reads/statistics';

const [task, ...paths] = process.argv.slice(2);
const idleMib = Math.round(process.memoryUsage.rss() / 2 ** 20);
const checker = createChecker(join(fileURLToPath(import.meta.url), '..', 'worker.cjs'));
let bases = 0;
if (task === 'probe') {
  const probes = await checker.probe(readdirSync(paths[0]).map((name) => join(paths[0], name)));
  if (probes.some((probe) => 'cause' in probe || probe.problems.length > 0))
    throw new Error('A probe failed.');
} else {
  for (const { report, tally } of await Promise.all(paths.map((path) => checker.measure(path)))) {
    if (!tally) throw new Error(report.problems[0].message);
    bases += statisticsOf(tally).bases;
  }
}
await checker.close();
console.log(JSON.stringify({ bases, idleMib, peakMib: Math.round(process.resourceUsage().maxRSS / 1024) }));
