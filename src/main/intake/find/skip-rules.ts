/** What is left out by its name alone, in a run or not, and in a drop as in a watched folder. */
import { basename, dirname } from 'node:path';
import { formatOf } from '../../reads/formats';
import { isHidden, LAB_FILES_ENDING } from '../../support/system-names';
import { INSTRUMENTS } from '../instruments/families';
import { stemOf } from '../names';
import { REASONS, type Reason } from '../reasons';

type Rules = [RegExp, Reason][];

const FOLDERS: Rules = [
  [new RegExp(`^([\\da-f]{3}|all)\\${LAB_FILES_ENDING}$`), REASONS.labFolder],
  [/^pod5(_(pass|fail|skip))?$/i, REASONS.pod5],
  [/^fast5(_(pass|fail|skip))?$/i, REASONS.fast5],
  [/^((fastq|bam)_fail(_simplex|_duplex)?|fail|fail_reads)$/i, REASONS.failed],
  [/^unclassified(_simplex|_duplex)?$/i, REASONS.unclassified],
  [/^(unassigned|undetermined(_indices)?)$/i, REASONS.undetermined],
  [/^queued_reads$/i, REASONS.temporary],
];

/** People keep reads under these names too, so such a folder is opened when it is chosen by itself. */
const UNLESS_CHOSEN: Rules = [
  [/^(tmp|intermediate)$/i, REASONS.temporary],
  [/^(thumbnail_)?images$/i, REASONS.images],
];

const RAW_LANE = /^(BaseCalls|Intensities)\/L\d{3}$/i;
const FAILED_BATCHES = /^(fastq|bam)_fail(_simplex|_duplex)?$/;

const FILES: Rules = [
  [/^~\$|(\.(tmp|temp|part|partial|filepart|crdownload|download)|~)$/i, REASONS.temporary],
  [/\.pod5$/i, REASONS.pod5],
  [/\.fast5$/i, REASONS.fast5],
  [/\.c?bcl(\.gz|\.bgzf)?$/i, REASONS.bcl],
  [/\.ora$/i, REASONS.ora],
  [/\.(cram|sam(\.gz)?)$/i, REASONS.cram],
  [/\.(f(ast)?q(\.gz)?|bam)\.\d+$/i, REASONS.numbered],
  [/\.(f(ast)?q(\.gz)?\.(bz2|xz|zst|zip|7z|bgz|gzip|tar|tar\.gz|tgz)|sra)$/i, REASONS.packed],
];

const firstMatch = (rules: Rules, name: string): Reason | null =>
  rules.find(([pattern]) => pattern.test(name))?.[1] ?? null;

export function skipFolder(path: string, isChosen: boolean): Reason | null {
  const name = basename(path);
  const reason = firstMatch(FOLDERS, name);
  if (reason || isChosen) return reason;
  if (RAW_LANE.test(`${basename(dirname(path))}/${name}`)) return REASONS.bcl;
  return isHidden(name) ? REASONS.hidden : firstMatch(UNLESS_CHOSEN, name);
}

/**
 * A watch also looks into folders of reads that it does not send, as a change there shows that a copy is
 * still going on. It skips MinKNOW's failed batches, which are half of a run's files: the final summary
 * counts those.
 */
export function isWatchedFolder(path: string): boolean {
  return skipFolder(path, false)?.restorable !== false && !FAILED_BATCHES.test(basename(path));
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
