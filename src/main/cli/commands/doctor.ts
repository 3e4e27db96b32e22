import type { Command } from 'commander';
import { resolve } from 'node:path';
import { CHECK_STATUS_LABELS, CHECK_TITLES, verdictOf, type DoctorReport } from '../../../shared/diagnostics';
import { EXIT } from '../exit';
import { examples } from '../help';
import type { Invocation } from '../invocation';

const STATUS_WIDTH = 9;
const TITLE_WIDTH = 16;

export function addDoctor(program: Command, invocation: Invocation): void {
  program
    .command('doctor')
    .summary('test each link from this machine to the service')
    .description(
      'Tests the network, sign-in, storage, keychain, disk, watched folders and lab folder, and says what to put right. It uploads nothing and costs no credits. Exits 1 when a check failed, and 3 when only the sign-in is missing.',
    )
    .option('--bundle <file>', 'also save a zip for support, with no tokens, names or paths in it')
    .addHelpText(
      'after',
      examples(
        ['Find out what is wrong', 'readlift doctor'],
        ['Save a support bundle', 'readlift doctor --bundle support.zip'],
      ),
    )
    .action(async ({ bundle }: { bundle?: string }) => {
      const { standInLedger } = await import('../../diagnostics/stand-in-ledger');
      const { diagnostics } = await invocation.localEngine({ ledger: standInLedger() });
      const { output } = invocation;
      output.live(['Running the checks…']);
      const report = await diagnostics.run();
      output.result(report, linesOf(report));
      invocation.exitCode = report.outcome === 'passed' ? EXIT.done : EXIT[report.outcome];
      if (report.outcome === 'sign-in') output.note('To sign in, run: readlift login');
      if (bundle === undefined) return;
      await diagnostics.saveBundle(resolve(bundle), report);
      output.note(`Saved the support bundle as ${resolve(bundle)}`);
    });
}

function linesOf(report: DoctorReport): string[] {
  const indent = ' '.repeat(STATUS_WIDTH + TITLE_WIDTH);
  const checks = report.checks.flatMap(({ id, status, summary, subject, detail, advice }) => [
    CHECK_STATUS_LABELS[status].padEnd(STATUS_WIDTH) + CHECK_TITLES[id].padEnd(TITLE_WIDTH) + summary,
    ...[subject, detail, advice].flatMap((text) => (text ? [indent + text] : [])),
  ]);
  const hosts = report.hosts.length > 0 ? [`Hosts for IT to allow: ${report.hosts.join(', ')}`] : [];
  return [...checks, '', ...hosts, verdictOf(report)];
}
