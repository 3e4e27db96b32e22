import { z } from 'zod';

/** An error stops the job from being made; a warning does not. The message names the cause and the next step. */
export const problem = z.object({
  severity: z.enum(['error', 'warning']),
  code: z.string(),
  message: z.string(),
  path: z.string().nullable(),
});
export type Problem = z.infer<typeof problem>;

/** A run that is not as its instrument listed it. A person can send it all the same. */
export const INCOMPLETE_RUN = 'incomplete-run';

export function errorProblem(code: string, message: string, path: string | null = null): Problem {
  return { severity: 'error', code, message, path };
}

export function warningProblem(code: string, message: string, path: string | null = null): Problem {
  return { severity: 'warning', code, message, path };
}

export function errorsIn(problems: readonly Problem[]): Problem[] {
  return problems.filter(({ severity }) => severity === 'error');
}
