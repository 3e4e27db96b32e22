import type { Command } from 'commander';
import { examples } from '../help';
import type { Invocation } from '../invocation';
import { createInterface } from 'node:readline';
import { Failure, messageOf } from '../../support/errors';
import { openBrowser } from '../open-browser';

type Flags = { browser: boolean; switchUser?: boolean };

export function addLogin(program: Command, invocation: Invocation): void {
  program
    .command('login')
    .summary('sign in')
    .description(
      'Signs in through your browser. The sign-in is kept in the keychain, or in READLIFT_TOKEN_FILE.',
    )
    .option(
      '--no-browser',
      'print the address to open, and accept the final address pasted on standard input',
    )
    .option('--switch-user', 'ask for an account even if the browser is still signed in')
    .addHelpText(
      'after',
      examples(
        ['Sign in on this computer', 'readlift login'],
        [
          'Sign in over SSH, on a machine with no keychain',
          'export READLIFT_TOKEN_FILE=~/.readlift-token; readlift login --no-browser',
        ],
      ),
    )
    .action((flags: Flags) => login(invocation, flags));
}

async function login(invocation: Invocation, { browser, switchUser }: Flags): Promise<void> {
  const { output, signal } = invocation;
  const { auth, account, submissions } = await invocation.engine();
  const status = await auth.status();
  if (status.state !== 'not-configured' && status.storage === 'memory') throw nowhereToKeep();

  const attempt = await auth.beginSignIn({ switchUser, signal });
  if (browser) {
    output.note('Sign in in your browser. If it does not open, go to:', attempt.url);
    openBrowser(attempt.url, () => {
      output.note('The browser could not be opened. Open the address above yourself.');
    });
  } else {
    output.note(
      'Open this address in a browser and sign in. On another computer the last page will not load:',
      'copy its address and paste it here.',
    );
    output.print(attempt.url);
  }

  // The end of the input means only that nothing will be pasted: the browser may still come back.
  const pasted = browser ? null : createInterface({ input: process.stdin, terminal: false });
  pasted
    ?.on('error', () => undefined)
    .on('line', (line) => {
      try {
        if (line.trim() !== '') attempt.paste(line.trim());
      } catch (error) {
        output.note(messageOf(error));
      }
    });
  const owner = await attempt.done.finally(() => pasted?.close());

  const kept = await auth.status();
  if (kept.state === 'signed-in' && kept.storage === 'memory') throw nowhereToKeep();
  // The sign-in stands even if the service does not answer this.
  const details = await account.fetch(owner, { signal }).catch(() => null);
  // After --no-browser the address stays the only line of standard output.
  if (browser) output.result(details?.user ?? { id: owner.userId, email: owner.email }, []);
  output.note(`Signed in as ${owner.email}.`);
  const remark = attempt.remarkOn(owner);
  if (remark) output.note(remark);
  if (submissions.unfinished().length > 0)
    output.note('To finish the submissions that are waiting, run: readlift resume');
}

function nowhereToKeep(): Failure {
  return new Failure(
    'no-keychain',
    'There is no keychain that Readlift can use, so a sign-in would be lost when this command ends. ' +
      'Unlock the keychain, or set READLIFT_TOKEN_FILE to a private file to keep the sign-in there.',
  );
}
