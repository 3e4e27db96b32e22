import type { AuditFault, AuditVerdict } from '../../shared/audit';
import { hashOf, NO_HASH, type ChainEntry } from '../ledger/chain';

/** Null stands for something in an entry's place that cannot be read as one. */
export type Entries = AsyncIterable<ChainEntry | null>;

/** `length` is how many entries there should be, where known; `earlierHead` must be among the hashes. */
type Expectations = { length?: number; earlierHead?: string };

const WORDS = { changed: 'was changed', missing: 'is missing', 'out-of-order': 'is out of order' };

function faultAt(seq: number, code: keyof typeof WORDS): AuditFault {
  return { code, seq, message: `Entry ${seq} ${WORDS[code]}.` };
}

export async function verifyChain(
  all: Entries,
  { length = 0, earlierHead }: Expectations,
): Promise<AuditVerdict> {
  let [entries, head, headBefore] = [0, NO_HASH, NO_HASH];
  let hasEarlierHead = earlierHead === undefined || earlierHead === NO_HASH;
  let fault: AuditFault | null = null;
  for await (const entry of all) {
    const seq = entries + 1;
    const belongsHere = entry !== null && hashOf({ ...entry, seq, previous: head }) === entry.hash;
    if (fault) {
      // Past the break, all that is left to learn is whether the entry turns up in another place.
      if (belongsHere && fault.code === 'missing') fault = faultAt(seq, 'out-of-order');
    } else if (belongsHere && entry.seq === seq && entry.previous === head) {
      [entries, head, headBefore] = [seq, entry.hash, head];
      hasEarlierHead ||= head === earlierHead;
    } else if (belongsHere || !entry || (entry.previous === head && entry.seq === seq)) {
      fault = faultAt(seq, 'changed');
    } else if (entry.seq === seq && seq > 1 && hashOf(entry) === entry.hash) {
      // This entry is sound, so the one before it was given a new hash.
      return { intact: false, entries: entries - 1, head: headBefore, fault: faultAt(entries, 'changed') };
    } else {
      fault = entry.seq < seq ? faultAt(entry.seq, 'out-of-order') : faultAt(seq, 'missing');
    }
  }
  if (entries < length) fault ??= faultAt(entries + 1, 'missing');
  if (!hasEarlierHead) {
    const message = `No entry has the hash ${String(earlierHead)}: the log was cut short or rewritten since, or it is another log.`;
    fault ??= { code: 'head-not-found', seq: null, message };
  }
  return { intact: fault === null, entries, head, fault };
}
