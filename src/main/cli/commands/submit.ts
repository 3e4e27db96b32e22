import type { Command } from 'commander';
import { resolve } from 'node:path';
import { FAILED_QC, hasLimits } from '../../../shared/limits';
import { Failure } from '../../support/errors';
import { examples } from '../help';
import type { Invocation } from '../invocation';
import { EXIT } from '../exit';
import {
  addAnalysisFlags,
  addDraftFlags,
  checksFlag,
  chosenOptionsOf,
  downloadFlag,
  limitOf,
  limitRateFlag,
  reason,
  sheetFlag,
  timeoutFlag,
  withPreset,
} from '../flags';
import { conclude, exitCodeOf, follow, throwIfSignedOut } from '../follow';
import { existingPaths, writableFolder } from '../paths';
import { tellLab } from '../lab-news';
import { copyReceipts } from '../receipt-copies';
import { awaitResults } from '../results';
import { problemLine } from '../submission-report';

type Flags = {
  again?: boolean;
  allowIncomplete?: boolean;
  topUp?: boolean;
  overrideQc?: string;
  sheet?: string;
  preset?: string;
  join?: boolean;
  checks: 'quick' | 'full';
  wait?: boolean;
  download?: string;
  timeout?: number;
  limitRate?: number;
};

export function addSubmit(program: Command, invocation: Invocation): void {
  const command = program
    .command('submit')
    .summary('upload reads and start an analysis')
    .description(
      'Uploads these files and folders and starts their analysis. It is safe to repeat: after an interruption it carries on, and after success it reports the same analysis and sends nothing.',
    )
    .argument('<path...>', 'run folders, folders of reads, or FASTQ and BAM files');
  addAnalysisFlags(addDraftFlags(command))
    .addOption(sheetFlag())
    .addOption(checksFlag())
    .option('--again', 'analyse reads that were sent before; this costs credits again')
    .option('--top-up', 'add to each sample the reads that were sent under its name from other runs')
    .option(
      '--override-qc <reason>',
      'send what fails the limits; the reason goes on the receipt and in the audit log',
      reason,
    )
    .option('--allow-incomplete', 'send a run whose files are not all as its instrument listed them')
    .option('--wait', 'wait for the analysis to end, and exit 1 if it fails')
    .addOption(downloadFlag())
    .addOption(limitRateFlag())
    .addOption(timeoutFlag())
    .addHelpText(
      'after',
      examples(
        [
          'Send a run, with the names and controls of a sheet',
          'readlift submit runs/run42 --sample-type stool --sheet samples.csv',
        ],
        [
          'Send one pair under a name, and fetch the results',
          'readlift submit S1_R1.fastq.gz S1_R2.fastq.gz --platform illumina --sample-type blood --name "Ward 5" --download results',
        ],
        [
          "From a script, with the lab's defaults, giving up after an hour",
          'readlift submit runs/run42 --timeout 3600 --json',
        ],
      ),
    )
    .action((paths: string[], flags: Flags) => submit(invocation, paths, flags));
}

async function submit(invocation: Invocation, given: string[], flags: Flags): Promise<void> {
  invocation.stopAfter(flags.timeout);
  const options = await chosenOptionsOf(flags);
  const paths = await existingPaths(given);
  const folder = flags.download === undefined ? undefined : await writableFolder(flags.download);

  const engine = await invocation.sendingEngine(limitOf(flags));
  const choices = await withPreset(flags, options, () => engine);
  engine.labKey.awaited.on((words) => {
    invocation.output.note(words);
  });
  const accepted = await engine.submissions.submitPaths(paths, {
    ...choices,
    sheet: flags.sheet && resolve(flags.sheet),
    again: flags.again ?? false,
    topUp: flags.topUp ?? false,
    allowIncomplete: flags.allowIncomplete,
    checks: flags.checks,
    overrideQc: flags.overrideQc,
    onMeasuring: () => {
      invocation.output.note('Limits are set, so every file is read to its end before anything is sent.');
    },
  });
  invocation.output.note(...accepted.problems.map(problemLine));

  const ids = accepted.submissions.map(({ id }) => id);
  const views = await follow(invocation, engine, ids);
  if (!hasLimits({ ...choices.options, ...engine.settings.policy.current.options }))
    invocation.output.note(...engine.submissions.yieldWarnings(ids).map(problemLine));
  throwIfSignedOut(views);
  const told = new Set(accepted.problems.map(({ message }) => message));
  const late = engine.submissions.lateWarnings(ids).filter(({ message }) => !told.has(message));
  invocation.output.note(...late.map(problemLine));
  invocation.exitCode = exitCodeOf(engine, views);
  if (flags.wait || folder !== undefined) {
    await Promise.all([copyReceipts(invocation, engine), tellLab(engine)]);
    if (!(await awaitResults(invocation, engine, views, folder))) invocation.exitCode = EXIT.failed;
  }
  await conclude(invocation, engine, ids);
  if (accepted.failedQc.length === 0) return;
  throw new Failure(FAILED_QC, accepted.failedQc.join('\n'));
}
