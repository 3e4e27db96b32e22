import { expect, test } from 'vitest';
import { apiError, posting } from '../../support/faults';
import { writeMinknowRun } from '../../support/runs';
import { scratchDir } from '../../support/scratch';
import { samplesIn, startWatching } from './rig';

test('a watched run’s held submission goes back to a draft, and the run is then sent once', async () => {
  const resultsDir = scratchDir();
  const watch = await startWatching({ config: { resultsDir } });
  const { drafts, submissions, deliveries } = watch.engine();
  watch.lab.api.fail(posting('/v1/jobs/'), apiError(402, 'No payment method on file'));
  writeMinknowRun(watch.root, { batches: 1 });
  await expect.poll(() => watch.runs()[0]?.submissions[0]?.state).toBe('held');

  const id = await submissions.backToDraft(watch.runs()[0].submissions[0].id);
  const [first] = drafts.get(id).samples;
  await drafts.edit(id, { type: 'samples', changes: [{ id: first.id, name: 'P-1' }] });
  const [sent] = await submissions.submitDraft(id, { again: false });
  await watch.jobs(1);
  await watch.moreScans();
  expect((await watch.jobs(1)).map(samplesIn)).toEqual([['P-1', 'barcode02']]);
  expect(deliveries.stateOf(sent.id).dir).toContain(resultsDir);
  expect(watch.runs()).toMatchObject([{ state: 'queued' }]);
  expect(watch.runs()[0].submissions).toContainEqual(expect.objectContaining({ id: sent.id }));
});
