#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { CommanderError } from 'commander';
import { fileCause } from '../support/errors';
import { redact } from '../support/log';
import { leaveIfStuck } from '../support/shares/leave';
import { exitFor, EXIT, Stopped } from './exit';
import { restoreEnvironment } from './installed-command';
import { Invocation } from './invocation';
import { createProgram } from './program';
import { Output } from './terminal/output';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;
const WORKER_FILE = 'worker.cjs';

function keepHeapSmall(): void {
  // On a machine with much memory V8 lets garbage grow to several times the live heap before it collects.
  setFlagsFromString('--heap-growing-percent=20');
  const keepYoungHeapSmall = (): void => {
    setFlagsFromString('--semi-space-growth-factor=1');
  };
  keepYoungHeapSmall();
  // V8 puts that setting back whenever a thread starts.
  process.on('worker', (worker) => worker.once('online', keepYoungHeapSmall));
  // Sharing so small a collection among threads costs more than the collection.
  setFlagsFromString('--no-parallel-scavenge');
}

// A search ends in a moment and keeps most of what it makes, so collecting early would only cost time.
if (process.argv.slice(2).find((arg) => !arg.startsWith('-')) !== 'history') keepHeapSmall();

restoreEnvironment(process.env);

async function main(args: string[]): Promise<number> {
  const output = new Output(asksForJson(args));
  const invocation = new Invocation(output, new URL(WORKER_FILE, import.meta.url));
  let ending = false;

  for (const signal of STOP_SIGNALS) {
    process.on(signal, () => {
      // By now only a reader that takes nothing can be holding up the exit.
      if (ending && output.isBlocked) process.exit(EXIT[signal]);
      invocation.stop(new Stopped(signal));
    });
  }
  process.on('uncaughtException', (error) => {
    invocation.stop(error);
  });

  try {
    await Promise.race([createProgram(invocation).parseAsync(args, { from: 'user' }), invocation.stopped]);
  } catch (error) {
    const showedHelp = error instanceof CommanderError && error.exitCode === 0;
    if (!showedHelp) reportFailure(invocation, invocation.signal.aborted ? invocation.signal.reason : error);
  }

  ending = true;
  output.silence();
  await invocation.close();
  const fault = await output.flush();
  if (!fault) return invocation.exitCode;
  process.stderr.write(`The result could not be written because ${fileCause(fault)}.\n`);
  return invocation.exitCode || EXIT.failed;
}

/** Read ahead of the parser, because a call that does not parse is answered in JSON too. */
function asksForJson(args: string[]): boolean {
  const end = args.indexOf('--');
  return (end < 0 ? args : args.slice(0, end)).includes('--json');
}

function reportFailure(invocation: Invocation, error: unknown): void {
  const { output } = invocation;
  const ending = exitFor(error);
  const message = redact(ending.message);
  invocation.exitCode = ending.exitCode;
  try {
    invocation.printResultSoFar?.();
  } catch {
    // With a ledger that cannot be read, the error is all the result there is.
  }
  output.result({ error: { code: ending.code, message } }, []);
  output.note(...message.split('\n'));
  if (ending.code === 'usage') output.note('Add --help to see the options, with examples.');
  if (ending.exitCode === EXIT['sign-in']) output.note('To sign in, run: readlift login');
}

const exitCode = await main(process.argv.slice(2));
await leaveIfStuck(
  (message) => process.stderr.write(`${message}\n`),
  // A shell gives these the same codes as Readlift does.
  STOP_SIGNALS.find((signal) => EXIT[signal] === exitCode),
);
process.exit(exitCode);
