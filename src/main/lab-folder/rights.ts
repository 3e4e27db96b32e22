/** The right to post: files that one submission creates before it asks for a job, and the job that it got. */
import { z } from 'zod';
import type { Kind, Unreadable } from './documents';
import type { DocumentStore } from './store';

const right = z.object({
  workstationId: z.string(),
  submissionId: z.string(),
  workstation: z.string(),
  email: z.string(),
  /** The analysis's name. */
  name: z.string(),
  takenAt: z.string(),
  /** Digests of all of the sample's reads. Two samples that share a digest have exactly the same reads. */
  wholes: z.array(z.string()),
});
const outcome = z.object({ jobId: z.string(), sentAt: z.string() });

export type Right = z.infer<typeof right>;
export type Holder = Pick<Right, 'workstationId' | 'submissionId'>;
export type Outcome = z.infer<typeof outcome>;

/** A right that is not free. */
export type Taken = { state: 'taken'; path: string; right: Right; outcome: Outcome | null } | Unreadable;

const RIGHT: Kind<Right> = { name: 'rights', version: 1, schema: right };
/** One for each submission, so that a right is never rewritten. */
const OUTCOME: Kind<Outcome> = { name: 'jobs', version: 1, schema: outcome };

export const keyOfHolder = ({ workstationId, submissionId }: Holder): string =>
  `${workstationId} ${submissionId}`;

/** Those of these rights that are not free, by key. */
export async function lookUp(folder: DocumentStore, keys: readonly string[]): Promise<Map<string, Taken>> {
  const rights = await folder.readAll(RIGHT, keys);
  const holders = [
    ...new Set(rights.flatMap((found) => (found.state === 'ok' ? keyOfHolder(found.value) : []))),
  ];
  const outcomes = await folder.readAll(OUTCOME, holders);
  const taken = new Map<string, Taken>();
  for (const [index, key] of keys.entries()) {
    const found = rights[index];
    if (found?.state === 'unreadable') taken.set(key, found);
    if (found?.state !== 'ok') continue;
    const { path, value } = found;
    const job = outcomes[holders.indexOf(keyOfHolder(value))];
    if (job?.state === 'unreadable') taken.set(key, job);
    else
      taken.set(key, { state: 'taken', path, right: value, outcome: job?.state === 'ok' ? job.value : null });
  }
  return taken;
}

/**
 * Takes the rights in sorted order, and stops at the first that is taken. The fixed order means that one of two
 * rivals gets them all.
 */
export async function takeAll(folder: DocumentStore, rights: ReadonlyMap<string, Right>): Promise<boolean> {
  const answers = await folder.createAll(RIGHT, sorted(rights), { inOrder: true });
  return answers.length === rights.size && answers.every(({ won }) => won);
}

/** Takes whichever of the rights are free, and leaves the others. */
export async function takeFree(folder: DocumentStore, rights: ReadonlyMap<string, Right>): Promise<void> {
  await folder.createAll(RIGHT, sorted(rights));
}

/** Removes only those that are the holder's. */
export async function giveBack(
  folder: DocumentStore,
  holder: Holder,
  keys: readonly string[],
): Promise<void> {
  const own = (await folder.readAll(RIGHT, keys)).flatMap((found) =>
    found.state === 'ok' && keyOfHolder(found.value) === keyOfHolder(holder) ? found.key : [],
  );
  await folder.removeAll(RIGHT, own);
}

export function recordJob(folder: DocumentStore, holder: Holder, job: Outcome): Promise<void> {
  return folder.write(OUTCOME, keyOfHolder(holder), job);
}

function sorted(rights: ReadonlyMap<string, Right>): { key: string; value: Right }[] {
  return [...rights].map(([key, value]) => ({ key, value })).sort((a, b) => (a.key < b.key ? -1 : 1));
}
