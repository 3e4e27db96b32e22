import { InvalidArgumentError, type Command } from 'commander';
import { join } from 'node:path';
import { Failure, messageOf } from '../../support/errors';
import { examples } from '../help';
import type { Invocation } from '../invocation';
import { HOME_FOLDER, practiceFolder } from '../practice-home';
import { assignments, shellWord } from '../terminal/shell';

export function addPractice(program: Command, invocation: Invocation): void {
  program
    .command('practice')
    .summary('run a practice service, to try everything with no account')
    .description(
      'Runs a practice service on this computer until stopped, and prints the variables that point at it. What is sent to it stays on the computer, and practice has a ledger of its own.',
    )
    .option(
      '--port <number>',
      'listen on this port (default: the one used last, or any that is free)',
      portNumber,
    )
    .addHelpText(
      'after',
      examples(['Start it, then paste what it prints into a second terminal', 'readlift practice']),
    )
    .action(({ port }: { port?: number }) => practise(invocation, port));
}

function portNumber(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535)
    throw new InvalidArgumentError('Give a number up to 65535.');
  return Number(text);
}

/** Commands in the practice terminal would still obey the machine's policy, which could mix real work with practice. */
async function refuseUnderPolicy(): Promise<void> {
  const { policyPlaces, readPolicy } = await import('../../settings/policy-file');
  const { CONNECTION_LABELS } = await import('../../../shared/settings');
  const { file, policy } = await readPolicy(policyPlaces(process.env));
  const conflict = Object.keys(CONNECTION_LABELS).some((key) => key in policy.locked)
    ? 'locks the service, so commands cannot be pointed at a practice one'
    : policy.folders.length > 0 || policy.locked.receiptsFolder || policy.defaults.receiptsFolder
      ? 'names folders for real runs or receipts, which practice must stay out of'
      : null;
  if (file === null || conflict === null) return;
  throw new Failure(
    'practice-not-started',
    `The policy file ${file} ${conflict}. Use practice mode in the Readlift app.`,
  );
}

async function addPracticeHost(folder: string, { workerPath }: Invocation): Promise<void> {
  const [{ PRACTICE_HOST, writeHostGenome }, { openEngine }, { openConfFile }] = await Promise.all([
    import('../../../practice'),
    import('../../engine'),
    import('../../settings/settings-file'),
  ]);
  const home = join(folder, HOME_FOLDER);
  const engine = await openEngine({ home, env: process.env, openSettingsFile: openConfFile, workerPath });
  try {
    const { hostIndexes } = engine;
    if (!hostIndexes.find(PRACTICE_HOST)) await hostIndexes.add(PRACTICE_HOST, await writeHostGenome(folder));
  } finally {
    await engine.close();
  }
}

async function practise(invocation: Invocation, port: number | undefined): Promise<void> {
  await refuseUnderPolicy();
  const { PAST_JOBS, PRACTICE_HOST, startPractice, writeExampleRun } = await import('../../../practice');
  const folder = practiceFolder(invocation.home);
  const service = await startPractice({ dir: join(folder, 'service'), port, pastJobs: PAST_JOBS }).catch(
    (error: unknown) => {
      throw new Failure('practice-not-started', `The practice service did not start. ${messageOf(error)}`);
    },
  );
  invocation.onClose(() => service.close());
  const exampleRun = await writeExampleRun(join(folder, 'example'));
  await addPracticeHost(folder, invocation);

  const variables = {
    READLIFT_BASE_URL: service.profile.baseUrl,
    READLIFT_AUTH_URL: service.profile.authUrl,
    READLIFT_CLIENT_ID: service.profile.clientId,
    READLIFT_REDIRECT_URI: service.profile.redirectUri,
    READLIFT_HOME: join(folder, HOME_FOLDER),
    READLIFT_TOKEN_FILE: join(folder, 'token'),
  };
  const { output } = invocation;
  output.note('The practice service is running. Paste this into another terminal:', '');
  output.result({ variables, exampleRun }, assignments(variables));
  output.note(
    '',
    'Then sign in and send the example run:',
    '',
    '  readlift login',
    `  readlift submit ${shellWord(exampleRun)} --sample-type stool --download results`,
    '',
    `To try coded names and host removal, add: --coded-names --remove-host ${PRACTICE_HOST}`,
    '',
    'Press Ctrl+C to stop. Its analyses are kept for next time.',
  );
  await invocation.stopped;
}
