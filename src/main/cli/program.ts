import { Command } from 'commander';
import { version } from '../../../package.json';
import { addAlerts } from './commands/alerts';
import { addAudit } from './commands/audit';
import { addCredits } from './commands/credits';
import { addDoctor } from './commands/doctor';
import { addDownload } from './commands/download';
import { addFolders } from './commands/folders';
import { addHistory } from './commands/history';
import { addHostIndex } from './commands/host-index';
import { addInspect } from './commands/inspect';
import { addJob } from './commands/job';
import { addJobs } from './commands/jobs';
import { addLabFolder } from './commands/lab-folder';
import { addLabs } from './commands/labs';
import { addLogin } from './commands/login';
import { addLogout } from './commands/logout';
import { addPolicy } from './commands/policy';
import { addPractice } from './commands/practice';
import { addPresets } from './commands/presets';
import { addQueue } from './commands/queue';
import { addReceipt } from './commands/receipt';
import { addReceipts } from './commands/receipts';
import { addReport } from './commands/report';
import { addResume } from './commands/resume';
import { addStatus } from './commands/status';
import { addSubmit } from './commands/submit';
import { addWatch } from './commands/watch';
import { addWhoami } from './commands/whoami';
import { examples } from './help';
import type { Invocation } from './invocation';

const COMMANDS = [
  addLogin,
  addLogout,
  addWhoami,
  addLabs,
  addCredits,
  addStatus,
  addInspect,
  addSubmit,
  addResume,
  addQueue,
  addWatch,
  addFolders,
  addLabFolder,
  addAlerts,
  addPresets,
  addHostIndex,
  addJobs,
  addJob,
  addDownload,
  addReceipt,
  addReceipts,
  addHistory,
  addReport,
  addAudit,
  addPolicy,
  addDoctor,
  addPractice,
];

const REFERENCE = `
Environment:
  READLIFT_BASE_URL, READLIFT_AUTH_URL, READLIFT_CLIENT_ID, READLIFT_REDIRECT_URI
                       the service, unless it was set up in the desktop app
  READLIFT_HOME        folder for settings, ledger and logs
  READLIFT_TOKEN_FILE  keep the sign-in in this file, where there is no keychain
  READLIFT_LAB_FOLDER  the folder that the lab's workstations share

Exit codes:
  0  done                           3         sign-in needed
  1  not done, or done in part      4         another process is watching
  2  wrong call or bad input        5         --timeout passed
                                    130, 143  interrupted`;

export function createProgram(invocation: Invocation): Command {
  const { output } = invocation;
  const linesOf = (text: string): string[] => text.trimEnd().split('\n');
  const program = new Command('readlift')
    .description('Carries sequencing runs to the analysis service and brings the results back.')
    .version(version, '-V, --version', 'print the version')
    .helpOption('-h, --help', 'show options and examples')
    .helpCommand('help [command]', "show a command's options and examples")
    .option('--json', 'print the result as JSON, on failure too')
    .exitOverride()
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      writeOut: (text) => {
        output.print(...linesOf(text));
      },
      writeErr: (text) => {
        output.note(...linesOf(text));
      },
      // A usage error is thrown, and reported like any other failure.
      outputError: () => undefined,
    })
    .addHelpText('after', REFERENCE)
    .addHelpText(
      'after',
      examples(
        ['Try everything without an account', 'readlift practice'],
        ['Sign in', 'readlift login'],
        [
          'Send a run and fetch its results',
          'readlift submit runs/run42 --sample-type stool --download results',
        ],
      ),
    );
  for (const add of COMMANDS) add(program, invocation);
  return program;
}
