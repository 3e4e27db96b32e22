import { snapshot } from '../../reads/snapshot';
import { forEachAtOnce } from '../../support/concurrency';
import { ContentFailure, SOURCE_CHANGED, sourceChanged, usingSource } from '../../transfer/source-failure';
import type { Source } from '../../transfer/source-store';
import { confirmAsAccepted } from '../../transfer/unchanged';
import { contentKeyOf } from '../repeats/identity';
import type { Work } from '../ports';

const FILES_AT_ONCE = 16;

/**
 * After a person's retry, takes each file as it is now. Other content is sent from the start, but only once the
 * person has been told of it: it could be another specimen under the same name.
 */
export async function reaccept(work: Work): Promise<void> {
  const { ledger, store, transfer, id, signal } = work;
  const mayHaveChanged = new Set(store.get(id).status.mayHaveChanged);
  await forEachAtOnce(
    sourcesToSend(work),
    FILES_AT_ONCE,
    async (source) => {
      const file = await usingSource(source.path, () => snapshot(source.path));
      const isSame = file.fingerprint === source.fingerprint;
      if (!isSame && !mayHaveChanged.has(source.path)) throw sourceChanged(source.path);
      ledger.transaction(() => {
        transfer.store.replaceSource(source, file);
        if (isSame) return;
        ledger.record({
          type: 'source-replaced',
          submissionId: id,
          data: { path: source.path, was: source.fingerprint, now: file.fingerprint },
        });
      });
    },
    signal,
  );
  ledger.durably(() => {
    store.setContentKey(id, contentKeyOf(transfer.store.withSources(id)));
    store.apply(id, { type: 'reaccepted' });
  });
}

/** Tells of every changed file along with the first one found, so that one retry can answer for them all. */
export async function everyChange(work: Work, first: string): Promise<ContentFailure> {
  const others = sourcesToSend(work).filter(({ path }) => path !== first);
  const changed = new Set<Source>();
  const look = async (source: Source): Promise<void> => {
    await confirmAsAccepted(source).catch((error: unknown) => {
      if (error instanceof ContentFailure && error.code === SOURCE_CHANGED) changed.add(source);
    });
  };
  await forEachAtOnce(others, FILES_AT_ONCE, look, work.signal);
  const paths = others.filter((source) => changed.has(source)).map(({ path }) => path);
  return sourceChanged(first, paths);
}

/** A reused file is not read again, and may have been archived. */
function sourcesToSend({ transfer, id }: Work): Source[] {
  return transfer.store.withSources(id).flatMap(({ reused, sources }) => (reused ? [] : sources));
}
