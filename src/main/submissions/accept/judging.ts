/** Checks a command's drafts against the limits on reads, bases and quality, and applies `--override-qc`. */
import type { Draft } from '../../../shared/draft';
import { hasLimits } from '../../../shared/limits';
import { errorsIn } from '../../../shared/problem';
import type { Owner } from '../../auth/auth';
import { examineAll, withCommandProblems } from '../../intake/drafts/unreviewed';
import { remade } from '../../intake/plan/draft';
import { refuse } from '../failures';
import type { EntryTools } from '../ports';
import { passedBefore } from '../repeats/remainder';

export type Judging = {
  again: boolean;
  /** The reason for sending what fails. */
  overrideQc?: string | undefined;
  onMeasuring?: () => void;
};

/** With no limits the files are not read here: their checks then run beside their uploads. */
export async function judged(
  tools: EntryTools,
  { service }: Owner,
  given: Draft[],
  { again, overrideQc: reason, onMeasuring }: Judging,
  signal: AbortSignal,
): Promise<Draft[]> {
  const drafts =
    reason === undefined
      ? given
      : withCommandProblems(
          given.map((draft) =>
            remade(draft, {
              edits: [...draft.inputs.edits, { type: 'override-qc', reason }],
              elsewhere: again ? [] : passedBefore(tools, service, draft),
            }),
          ),
        );
  if (!drafts.some(({ chosen }) => hasLimits(chosen))) return drafts;
  onMeasuring?.();
  const examination = await examineAll(tools.checker, drafts, 'full', signal);
  refuse(errorsIn(drafts.flatMap(({ samples }) => examination.problemsOf(samples))));
  return withCommandProblems(
    drafts.map((draft) => remade(draft, { found: examination.measured(draft.inputs.found) })),
  );
}
