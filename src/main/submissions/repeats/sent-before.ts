/** "Were these reads sent before?", as far as the ledger knows. Drops and watched runs both ask it here. */
import type { Earlier } from '../../../shared/repeats';
import { hasFailed } from '../../../shared/service/enums';
import { markInHeaders, marksInName } from '../../intake/find/run-folders';
import { ownUploads, type Plan } from '../../intake/plan/plan';
import type { Tools } from '../ports';

type File = { fingerprint: string };

export type Reads<F extends File> = {
  service: string;
  files: readonly F[];
  /** The runs that their headers name, from `runsNamedBy`. */
  runs?: readonly string[];
  /** Submissions that do not count, such as the asker's own. */
  except?: readonly string[];
};

export type SentBefore<F> = {
  /** Those that hold the reads before those that only share their run, and then newest first. */
  earlier: Earlier[];
  /** The files whose bytes are in no submission. */
  unsent: F[];
};

export function sentBefore<F extends File>(
  { store, jobs }: Tools,
  { service, files, runs = [], except = [] }: Reads<F>,
): SentBefore<F> {
  const { holders, held } = store.holders.ofContent(service, files, except);
  const evidence = [
    ['content', holders],
    ['run', store.holders.ofRuns(service, runs, except)],
  ] as const;
  const earlier = new Map<string, Earlier>();
  for (const [by, ids] of evidence)
    for (const id of ids) {
      if (earlier.has(id)) continue;
      const { name, owner, createdAt, runFolder, status } = store.get(id);
      const { state, jobId } = status;
      earlier.set(id, {
        id,
        name,
        state,
        ownerEmail: owner.email,
        sentAt: createdAt,
        jobId,
        hasFailed: jobId !== null && hasFailed(jobs.statusOf(service, jobId) ?? ''),
        isSuperseded: store.lines.superseder(id) !== null,
        runFolder,
        by,
      });
    }
  return {
    earlier: [...earlier.values()],
    unsent: files.filter(({ fingerprint }) => !held.has(fingerprint)),
  };
}

/** Reads that were merged or filtered are other files, but their headers still name their run. Gives each path's mark. */
export async function runsNamedIn(
  { checker }: Tools,
  paths: readonly string[],
  signal?: AbortSignal,
): Promise<Map<string, string>> {
  const probes = await checker.probe(paths, signal);
  return new Map(
    probes.flatMap((probe) => {
      const mark = 'file' in probe ? markInHeaders(probe) : null;
      return mark === null ? [] : [[probe.path, mark]];
    }),
  );
}

/** The folder and ids of the plan's run, by which merged or filtered copies of its reads are recognised later. */
export function runOf({ provenance: { run }, uploads }: Plan): {
  runFolder: string | null;
  runMarks: string[];
} {
  const named =
    run?.marks ?? ownUploads({ uploads }).flatMap(({ sources }) => marksInName(sources[0]?.path ?? ''));
  return { runFolder: run?.folder ?? null, runMarks: [...new Set(named)] };
}
