/** "Were these reads sent before?", as far as the lab folder knows. */
import type { Precedent } from '../../../shared/repeats';
import type { Owner } from '../../auth/auth';
import type { Plan } from '../../intake/plan/plan';
import { LabFolderAway } from '../../lab-folder/reach';
import { keyOfHolder } from '../../lab-folder/rights';
import { groupBy } from '../../support/collections';
import type { Tools } from '../ports';
import { specimensOfPlan } from '../rights/specimens';
import { allKeysOf } from '../rights/verdict';

export type Elsewhere = { precedent: Precedent; samples: string[] };

/** Newest first. With the folder out of reach or a file unreadable, the plan is queued, and the gate decides. */
export async function sentFromOthers(tools: Tools, owner: Owner, plan: Plan): Promise<Elsewhere[]> {
  const { labFolder, rights } = tools;
  if (!labFolder.isSet() || plan.follows) return [];
  const specimens = await specimensOfPlan(tools, owner.service, plan);
  const others = await rights.ofOthers(specimens).catch((error: unknown) => {
    if (error instanceof LabFolderAway) return null;
    throw error;
  });
  const met = specimens.flatMap((specimen) =>
    allKeysOf(specimen).flatMap((key) => {
      const found = others?.get(key);
      return found?.state === 'taken' ? { ...found, specimen, key } : [];
    }),
  );
  return [...groupBy(met, ({ right }) => keyOfHolder(right)).values()]
    .flatMap((own): Elsewhere[] => {
      if (!own[0]) return [];
      const { right, outcome } = own[0];
      const whole = own.filter((one) =>
        one.right.wholes.some((digest) => one.specimen.wholes.includes(digest)),
      );
      const isAll = new Set(whole.map(({ specimen }) => specimen)).size === specimens.length;
      const isDerived = own.every(({ specimen, key }) => specimen.origins.includes(key));
      const precedent: Precedent = {
        id: right.submissionId,
        name: right.name,
        state: outcome ? 'submitted' : 'submitting',
        ownerEmail: right.email,
        workstation: right.workstation,
        sentAt: outcome?.sentAt ?? right.takenAt,
        jobId: outcome?.jobId ?? null,
        hasFailed: false,
        isSuperseded: false,
        runFolder: null,
        by: isDerived ? 'run' : 'content',
        likeness: isAll ? 'same' : isDerived ? 'same-run' : 'some-files',
        otherNames: [],
        isOwn: false,
      };
      return [{ precedent, samples: [...new Set(own.map(({ specimen }) => specimen.name))] }];
    })
    .sort((a, b) => b.precedent.sentAt.localeCompare(a.precedent.sentAt));
}
