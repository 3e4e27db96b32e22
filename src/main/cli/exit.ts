import { CommanderError } from 'commander';
import { ProblemsFailure, RepeatFailure } from '../submissions/failures';
import { Failure, messageOf, type FailureKind } from '../support/errors';
import { repeatAdvice, withRemedy } from './remedies';

export const EXIT = {
  done: 0,
  failed: 1,
  input: 2,
  'sign-in': 3,
  busy: 4,
  timeout: 5,
  SIGINT: 130,
  SIGTERM: 143,
} as const satisfies Record<FailureKind, number> & Record<string, number>;

/** A command was cut short by a signal or by `--timeout`. */
export class Stopped extends Error {
  constructor(readonly by: 'timeout' | 'SIGINT' | 'SIGTERM') {
    super(by === 'timeout' ? 'The time allowed by --timeout has passed.' : 'Interrupted.');
  }
}

type Exit = { exitCode: number; code: string; message: string };

export function exitFor(error: unknown): Exit {
  if (error instanceof Stopped) {
    return {
      exitCode: EXIT[error.by],
      code: error.by === 'timeout' ? 'timeout' : 'interrupted',
      message: error.message,
    };
  }
  if (error instanceof CommanderError)
    return { exitCode: EXIT.input, code: 'usage', message: usageMessage(error) };
  if (error instanceof RepeatFailure)
    return { exitCode: EXIT.failed, code: error.code, message: repeatAdvice(error.question) };
  if (error instanceof Failure) {
    const causes = error instanceof ProblemsFailure ? error.problems : [error];
    const message = [...new Set(causes.map(withRemedy))].join('\n');
    return { exitCode: EXIT[error.kind], code: error.code, message };
  }
  return {
    exitCode: EXIT.failed,
    code: 'unexpected',
    message: `Something unexpected went wrong: ${messageOf(error)}`,
  };
}

function usageMessage({ code, message }: CommanderError): string {
  if (code === 'commander.help') return 'No known command was given.';
  // The parser quotes what was typed, and the path of a webhook's address is a secret.
  return message
    .replace(/(https?:\/\/[^\s/']+)\/[^\s']+/gi, '$1/…')
    .replace(/^error: (.)/, (_, first: string) => first.toUpperCase())
    .replace('\n(Did', ' (did');
}
