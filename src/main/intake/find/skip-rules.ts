/** What is left out by its name alone, in a run or not. */
import { formatOf } from '../../reads/formats';
import { isHidden } from '../../support/system-names';
import { INSTRUMENTS } from '../instruments/families';
import { stemOf } from '../names';
import { REASONS, type Reason } from '../reasons';

type Rules = [RegExp, Reason][];

const FOLDERS: Rules = [
  [/^pod5(_(pass|fail|skip))?$/i, REASONS.pod5],
  [/^fast5(_(pass|fail|skip))?$/i, REASONS.fast5],
  [/^((fastq|bam)_fail|fail|fail_reads)$/i, REASONS.failed],
  [/^unclassified$/i, REASONS.unclassified],
  [/^(unassigned|undetermined(_indices)?)$/i, REASONS.undetermined],
  [/^queued_reads$/i, REASONS.temporary],
];

const SCRATCH_FOLDER = /^(tmp|intermediate)$/i;

const FILES: Rules = [
  [/^~\$|(\.(tmp|temp|part|partial|filepart|crdownload|download)|~)$/i, REASONS.temporary],
  [/\.pod5$/i, REASONS.pod5],
  [/\.fast5$/i, REASONS.fast5],
  [/\.c?bcl(\.gz|\.bgzf)?$/i, REASONS.bcl],
  [/\.ora$/i, REASONS.ora],
  [/\.(f(ast)?q(\.gz)?\.(bz2|xz|zst|zip|7z|bgz|gzip|tar|tar\.gz|tgz)|sra)$/i, REASONS.packed],
];

const firstMatch = (rules: Rules, name: string): Reason | null =>
  rules.find(([pattern]) => pattern.test(name))?.[1] ?? null;

export function skipFolder(name: string, isChosen: boolean): Reason | null {
  const reason = firstMatch(FOLDERS, name);
  // People keep reads in hidden and scratch folders too, so one that is dropped by itself is opened.
  if (reason || isChosen) return reason;
  if (isHidden(name)) return REASONS.hidden;
  return SCRATCH_FOLDER.test(name) ? REASONS.temporary : null;
}

export function skipFile(name: string): Reason | null {
  if (isHidden(name)) return REASONS.hidden;
  const reason = firstMatch(FILES, name);
  if (reason) return reason;
  if (!formatOf(name)) return REASONS.notReads;
  const stem = stemOf(name);
  for (const instrument of INSTRUMENTS) {
    const own = instrument.skipName?.(stem);
    if (own) return own;
  }
  return null;
}
