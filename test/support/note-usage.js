/** Loaded into a process with --import, to leave its processor time and peak memory in the file that USAGE_FILE names. */
import { readFileSync, writeFileSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

/** On Linux, `maxRSS` begins at the size of the process that started this one. */
const peakKib = () =>
  process.platform === 'linux'
    ? Number(/VmHWM:\s+(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1])
    : process.resourceUsage().maxRSS;

if (isMainThread)
  process.on('exit', () => {
    const { userCPUTime, systemCPUTime } = process.resourceUsage();
    const usage = { cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, peakMib: peakKib() / 1024 };
    writeFileSync(process.env.USAGE_FILE, JSON.stringify(usage));
  });
