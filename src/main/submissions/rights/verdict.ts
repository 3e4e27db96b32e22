/** What the rights of others mean for some samples. Pure. */
import { firstFew, minuteInUtc } from '../../../shared/format';
import type { SentBy } from '../../../shared/submission';
import { flawInWords, type Unreadable } from '../../lab-folder/documents';
import type { Outcome, Right, Taken } from '../../lab-folder/rights';
import { POSSIBLE_DUPLICATE, RIGHT_TAKEN, type Hold } from '../status';

export type Specimen = {
  name: string;
  /** The keys of the rights that it needs. Samples that share a key have reads in common. */
  keys: string[];
  /** The rights of a repeat that a person asked for. They stop a first post too, such as one that was left in doubt. */
  repeatKeys: string[];
  /** Keys that are written with its rights, so that reads merged or filtered from its run are recognised later. */
  traces: string[];
  /** The `traces` to look for, if its own reads were merged or filtered from a run. */
  origins: string[];
  /** Digests of all its reads. Samples that share one have exactly the same reads. */
  wholes: string[];
};

export const allKeysOf = ({ keys, repeatKeys, origins }: Specimen): string[] => [
  ...keys,
  ...repeatKeys,
  ...origins,
];

type Sent = { type: 'sent'; by: SentBy; isWhole: boolean; samples: string[] };
type Doubt = { type: 'unreadable'; file: Unreadable } | { type: 'no-outcome'; right: Right; path: string };
export type Verdict = { type: 'free' } | Sent | Doubt;

const NAMED = 5;

export function verdictOn(specimens: readonly Specimen[], others: ReadonlyMap<string, Taken>): Verdict {
  const all = [...others.values()];
  const [first] = all.flatMap(sentBy);
  const sending = specimens.map((specimen) => ({
    ...specimen,
    rights: allKeysOf(specimen).flatMap((key) => {
      const found = others.get(key);
      return found?.state === 'taken' && found.outcome ? found.right : [];
    }),
  }));
  const isWhole =
    specimens.length > 0 &&
    sending.every(({ wholes, rights }) =>
      rights.some((right) => right.wholes.some((own) => wholes.includes(own))),
    );
  const samples = sending.flatMap(({ name, rights }) => (rights.length > 0 ? name : []));
  if (first && isWhole) return { type: 'sent', by: first, isWhole, samples };
  for (const found of all) {
    if (found.state === 'unreadable') return { type: 'unreadable', file: found };
    if (!found.outcome) return { type: 'no-outcome', right: found.right, path: found.path };
  }
  return first ? { type: 'sent', by: first, isWhole, samples } : { type: 'free' };
}

function sentBy(found: Taken): (Pick<Right, 'workstation' | 'email' | 'name'> & Outcome)[] {
  if (found.state !== 'taken' || !found.outcome) return [];
  const { workstation, email, name } = found.right;
  return [{ workstation, email, name, ...found.outcome }];
}

export function holdFor(verdict: Sent | Doubt): Hold {
  switch (verdict.type) {
    case 'sent': {
      const { by, isWhole, samples } = verdict;
      const which = samples.length > 0 ? `Reads of ${firstFew(samples, NAMED)}` : 'Some of these reads';
      const instead = isWhole ? 'Cancel this' : 'Take this back to a draft and leave those out, or cancel it';
      return {
        code: POSSIBLE_DUPLICATE,
        message: `${isWhole ? 'These reads' : which} were sent from ${by.workstation} by ${by.email} on ${minuteInUtc(by.sentAt)}, as “${by.name}” (analysis ${by.jobId}). ${instead}, or send anyway, which costs credits again.`,
      };
    }
    case 'no-outcome': {
      const { workstation, email, name, takenAt } = verdict.right;
      return {
        code: RIGHT_TAKEN,
        message: `${workstation} began to send these reads for ${email} on ${minuteInUtc(takenAt)}, as “${name}”, and has not said whether that made an analysis. Start Readlift on ${workstation}, and this settles itself. If that cannot be done, ask ${email} to look under Analyses: cancel this if it is there, and send anyway if it is not.`,
      };
    }
    case 'unreadable': {
      const next =
        verdict.file.why === 'newer'
          ? 'Update Readlift on this computer.'
          : 'Look in History on the other workstations: cancel this if one sent them, and send anyway if none did.';
      return {
        code: RIGHT_TAKEN,
        message: `Another workstation may have sent these reads: the lab folder’s file ${flawInWords(verdict.file)}. ${next}`,
      };
    }
  }
}
