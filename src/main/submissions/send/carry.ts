import { TaskGroup } from '../../support/concurrency';
import { Emitter } from '../../support/emitter';
import type { Uploader } from '../../transfer/uploader';
import { checkSources } from './check-sources';
import { compareSources } from './compare-sources';
import { judgeReads } from './judge-reads';
import type { Work } from '../ports';
import { prepareSources } from '../stage/prepare-sources';

/**
 * Prepares, checks and uploads, side by side, all that the submission holds now. With `isCompared`, the sources
 * checked so far have already been compared with each other, so only new ones need be.
 */
export async function carry(work: Work, uploader: Uploader, isCompared: boolean): Promise<void> {
  const group = new TaskGroup(work.signal);
  const checked = new Emitter();
  const checks = { passed: 0, done: false };
  const onChecked = (): void => {
    checks.passed++;
    checked.emit();
  };
  const check = async (): Promise<void> => {
    const prepared = await prepareSources(work, onChecked, group.signal);
    const news = [...prepared, ...(await checkSources(work, onChecked, group.signal))];
    await compareSources(work, group.signal, isCompared ? news : undefined);
    // The gate judges the reads too, but failing here spares the rest of the upload.
    if (news.length > 0 && !work.transfer.store.isAllStored(work.id)) await judgeReads(work, work.id);
    checks.done = true;
    onChecked();
  };
  // A joined upload can only get past a source once that is checked, so uploading goes round again.
  const upload = async (): Promise<void> => {
    for (;;) {
      const before = { ...checks };
      work.tracker.waitFor('turn');
      await uploader.advance(group.signal);
      if (before.done) return;
      work.tracker.waitFor(work.tracker.preparing ? 'preparing' : 'checks');
      const hasUnstored = !work.transfer.store.isAllStored(work.id);
      while (!checks.done && (!hasUnstored || checks.passed === before.passed))
        await checked.next(60_000, group.signal);
    }
  };
  group.add(check());
  group.add(upload());
  await group.finish();
}
