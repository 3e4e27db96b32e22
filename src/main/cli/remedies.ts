/** The engine says what is wrong, with a code. Which flag puts it right is the command line's to say. */
import { FAILED_QC } from '../../shared/limits';
import { INCOMPLETE_RUN } from '../../shared/problem';
import { describeRepeats, type RepeatQuestion } from '../../shared/repeats';
import { SENT_BEFORE } from '../../shared/top-up';
import { localTime } from './terminal/dates';

const REMEDIES: Partial<Record<string, string>> = {
  'platform-needed': 'Give it with --platform.',
  'sample-type-needed': 'Give it with --sample-type.',
  [SENT_BEFORE]: 'To do so, give --top-up, and --again once these reads have gone alone.',
  [FAILED_QC]: 'To send what failed a limit that is not locked, add --override-qc REASON.',
  [INCOMPLETE_RUN]: 'To send the run as it is, give --allow-incomplete.',
  'preset-exists': 'To replace, add --replace.',
};

export function withRemedy({ code, message }: { code: string; message: string }): string {
  const remedy = REMEDIES[code];
  return remedy ? `${message} ${remedy}` : message;
}

export function repeatAdvice(question: RepeatQuestion): string {
  const lines = describeRepeats(question, localTime);
  const canCancel = question.repeats.some(({ earlier }) =>
    earlier.some(({ jobId, state, workstation }) => jobId === null && !workstation && state !== 'collecting'),
  );
  const instead = canCancel ? 'To send these instead, cancel that one first. ' : '';
  return [...lines, `${instead}Another analysis costs credits again; to ask for one, add --again.`].join(
    '\n',
  );
}
