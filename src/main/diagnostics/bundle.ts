/** The support bundle. Nothing is copied into it: each file is built from what is known to be safe. */
import { strToU8, zipSync } from 'fflate';
import { release } from 'node:os';
import { z } from 'zod';
import { version } from '../../../package.json';
import type { DoctorReport } from '../../shared/diagnostics';
import type { SettingsView } from '../../shared/settings';
import type { Ledger } from '../ledger/ledger';
import { readIfThere } from '../support/atomic-file';
import { saveExport } from '../support/export-file';
import { knownWords } from './known-words';
import { withLedger } from './local-checks';
import type { DiagnosticsPorts } from './ports';
import { scrubLog, scrubText, type Known } from './scrub';

const SHOWN_SETTINGS = new Set([
  'baseUrl',
  'authUrl',
  'redirectUri',
  'storageRegion',
  'cloudRegion',
  'transport',
]);

const COUNTS = {
  submissions: 'state AS kind, count(*) AS count FROM submission_facts',
  holds: `hold_code AS kind, count(*) AS count FROM submission_facts WHERE state = 'held'`,
  uploads: `iif(sha256 IS NULL, 'unfinished', 'stored') AS kind, count(*) AS count FROM uploads`,
  folders: `coalesce(scan ->> 'health', 'unwatched') AS kind, count(*) AS count FROM folders WHERE saved`,
  runs: 'state AS kind, count(*) AS count FROM runs',
  results: 'state AS kind, count(*) AS count FROM deliveries',
};

export async function saveBundle(ports: DiagnosticsPorts, path: string, report: DoctorReport): Promise<void> {
  // The log is read first, so that the ledger already knows every name in it.
  const logs = await Promise.all(
    [`${ports.logPath}.1`, ports.logPath].map((file) => readIfThere(file).catch(() => null)),
  );
  const { known, counts } = readLedger(ports.ledgerPath);
  const asJson = (value: unknown): Uint8Array => strToU8(`${JSON.stringify(value, null, 2)}\n`);
  const { node, electron, chrome } = process.versions;
  const zip = zipSync({
    'report.json': asJson(safeReport(report, known)),
    'versions.json': asJson({
      readlift: version,
      node,
      electron,
      chrome,
      system: `${process.platform} ${release()} ${process.arch}`,
    }),
    'settings.json': asJson(safeSettings(ports.settings.view())),
    'counts.json': asJson(counts),
    'readlift.log': strToU8(scrubLog(logs.join('\n'), known)),
  });
  await saveExport('bundle', path, zip);
}

function readLedger(path: string): { known: Known; counts: unknown } {
  try {
    return withLedger(path, (ledger) => ({ known: knownWords(ledger), counts: countsIn(ledger) }));
  } catch {
    // The report says what is wrong with the ledger.
    return { known: null, counts: null };
  }
}

function countsIn(ledger: Ledger): Record<string, Record<string, number>> {
  const row = z.object({ kind: z.string().nullable(), count: z.number() });
  const count = (query: string) =>
    Object.fromEntries(
      ledger.all(row, `SELECT ${query} GROUP BY 1`).map(({ kind, count }) => [kind ?? 'unknown', count]),
    );
  return Object.fromEntries(Object.entries(COUNTS).map(([name, query]) => [name, count(query)]));
}

function safeReport({ time, outcome, hosts, checks }: DoctorReport, known: Known): unknown {
  const safeChecks = checks.map(({ id, status, code, summary, advice, detail }) => ({
    id,
    status,
    code,
    summary,
    advice,
    detail: detail && scrubText(detail, known),
  }));
  return { time, outcome, hosts, checks: safeChecks };
}

/** Of any other text, such as a command, a path or a proxy's user, it says only that it is set. */
function safeSettings({ values: { service, ...general }, sources }: SettingsView): unknown {
  const values = Object.entries<unknown>({ ...service, ...general }).map(([key, value]) => {
    const isSafe = value === null || ['number', 'boolean'].includes(typeof value) || SHOWN_SETTINGS.has(key);
    return [key, isSafe ? value : '[set]'] as const;
  });
  return { values: Object.fromEntries(values), sources };
}
