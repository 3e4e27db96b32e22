import { errorsIn } from '../../../shared/problem';
import { forEachAtOnce } from '../../support/concurrency';
import { joinerFor } from '../../transfer/content';
import { usingSource } from '../../transfer/source-failure';
import type { Source } from '../../transfer/source-store';
import type { Work } from '../ports';
import { refuse } from './compare-sources';

const CHECKS_AT_ONCE = 8;

/** Checks each source that has no passing check yet, and gives those. The first that fails stops the rest. */
export async function checkSources(
  work: Work,
  onChecked: () => void,
  signal: AbortSignal,
): Promise<Source[]> {
  const { checker, transfer, store, id } = work;
  const { checks, recipe } = store.get(id);
  // Preparing a source checks it, so one that has yet to be prepared is skipped here.
  const unchecked = transfer.store.sources
    .unchecked(id)
    .filter((source) => !recipe || transfer.store.pieces.at(source));
  await forEachAtOnce(
    unchecked,
    CHECKS_AT_ONCE,
    async (source, laneSignal) => {
      const check = (depth: typeof checks) =>
        usingSource(source.path, () => checker.check(source.path, depth, laneSignal));
      let report = await check(checks);
      // Only its last bytes, inflated, tell whether a file needs a newline before the next is joined on.
      if (joinerFor(report) === null && transfer.store.sources.mayHaveSuccessor(source))
        report = await check('full');
      const [error] = errorsIn(report.problems);
      await refuse(error, [source]);
      transfer.store.sources.savePassedCheck(source, report, joinerFor(report));
      checker.forget(source.path);
      onChecked();
    },
    signal,
  );
  return unchecked;
}
