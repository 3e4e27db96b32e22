import type { Command } from 'commander';
import { examples } from '../help';
import type { Invocation } from '../invocation';
import { limitOf, limitRateFlag, timeoutFlag } from '../flags';
import { seeThrough } from '../follow';
import { printSubmissions } from '../submission-report';

export function addResume(program: Command, invocation: Invocation): void {
  program
    .command('resume')
    .summary('finish interrupted submissions')
    .description(
      'Finishes every submission that is not paused, held or still collecting its run. Exits 0 when there is none.',
    )
    .addOption(limitRateFlag())
    .addOption(timeoutFlag())
    .addHelpText(
      'after',
      examples(
        ['Carry on after a restart', 'readlift resume'],
        ['From a scheduler, for at most ten minutes', 'readlift resume --timeout 600 --json'],
      ),
    )
    .action(async (flags: { timeout?: number; limitRate?: number }) => {
      invocation.stopAfter(flags.timeout);
      const engine = await invocation.engine(limitOf(flags));
      const ids = engine.submissions.unfinished();
      if (ids.length === 0) {
        printSubmissions(invocation.output, [], 'There is nothing to resume.');
        return;
      }
      await seeThrough(invocation, engine, ids);
    });
}
