import type { Command } from 'commander';
import { WHOLE_LIST } from '../../../shared/page';
import { listByDefault, subcommandsOf } from '../command-group';
import { examples } from '../help';
import type { Invocation } from '../invocation';
import type { SubmissionAction, SubmissionState } from '../../../shared/submission';
import { Failure } from '../../support/errors';
import { nonEmpty, timeoutFlag } from '../flags';
import { conclude, exitCodeOf, follow, throwIfSignedOut } from '../follow';
import { printSubmissions } from '../submission-report';

/** `stopsAs` is the state that counts as done; a request without one is done when the submission is submitted. */
type Request = { action: SubmissionAction; summary: string; stopsAs?: SubmissionState };

const REQUESTS: Request[] = [
  {
    action: 'cancel',
    summary: 'give a submission up, unless the service already has it',
    stopsAs: 'cancelled',
  },
  { action: 'retry', summary: 'try a held submission again and see it through' },
  { action: 'approve', summary: 'start the analysis of a run that waits for approval' },
  { action: 'pause', summary: 'stop sending a submission, keeping its progress', stopsAs: 'paused' },
  { action: 'resume', summary: 'carry on with a paused submission and see it through' },
  { action: 'send-anyway', summary: 'submit although the service may already have this analysis' },
  { action: 'link', summary: 'take an analysis on the service as the one for a held submission' },
];

const EXAMPLE_ID = '3f9a1c';

export function addQueue(program: Command, invocation: Invocation): void {
  const queue = program
    .command('queue')
    .summary('list submissions, or cancel, retry or pause one')
    .description(
      'Lists the submissions made from this computer, also when offline or signed out. An ID may be shortened to its first characters.',
    )
    .addHelpText(
      'after',
      examples(
        ['See what is moving and what needs you', 'readlift queue'],
        ['Try a held submission again', `readlift queue retry ${EXAMPLE_ID}`],
        ['Give one up', `readlift queue cancel ${EXAMPLE_ID}`],
      ),
    );
  listByDefault(queue, () => list(invocation));

  const subcommand = subcommandsOf(queue);
  subcommand('list', 'list submissions (the default)', '--json').action(() => list(invocation));

  for (const request of REQUESTS) {
    const { action, summary } = request;
    const example = action === 'link' ? `${EXAMPLE_ID} JOB_ID` : EXAMPLE_ID;
    const command = subcommand(action, summary, example).argument(
      '<id>',
      'the submission, as `readlift queue` shows it',
      nonEmpty,
    );
    if (action === 'link')
      command.argument('<job-id>', 'one of the analyses that `readlift queue` offers', nonEmpty);
    command.addOption(timeoutFlag()).action(() => {
      const [id = '', jobId] = command.args;
      invocation.stopAfter(command.opts<{ timeout?: number }>().timeout);
      return ask(invocation, request, id, jobId);
    });
  }
}

async function list(invocation: Invocation): Promise<void> {
  const { submissions } = await invocation.localEngine();
  const views = submissions.list(WHOLE_LIST).items;
  printSubmissions(invocation.output, views, 'The queue is empty. To send reads, run: readlift submit PATH');
}

async function ask(
  invocation: Invocation,
  { action, stopsAs }: Request,
  idOrPrefix: string,
  jobId?: string,
): Promise<void> {
  const engine = await (stopsAs ? invocation.localEngine() : invocation.engine());
  const { id, name, state } = engine.submissions.get(idOrPrefix);
  invocation.printResultSoFar = () => {
    printSubmissions(invocation.output, [engine.submissions.get(id)]);
  };
  if (state !== stopsAs) engine.submissions.ask(id, action, jobId);

  const views = await follow(invocation, engine, [id]);
  throwIfSignedOut(views);
  const [outcome] = views;
  if (!stopsAs) invocation.exitCode = exitCodeOf(engine, views);
  else if (outcome && outcome.state !== stopsAs)
    throw new Failure('too-late', `${name} could not be ${stopsAs}: it is ${outcome.state}.`);
  await conclude(invocation, engine, [id]);
}
