import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { apiError, posting, postingForm } from '../../support/faults';
import { startLab, submitIn } from '../../support/lab';
import { writeIlluminaRun } from '../../support/runs';

async function afterOneJob(choices = {}) {
  const lab = await startLab({ analyse: false });
  const run = writeIlluminaRun(lab.reads, { samples: ['A_1', 'B', 'NTC'], lanes: [1, 2] });
  const { engine, done } = await submitIn(lab, [run.folder], choices);
  const first = await done;
  const send = async (draftId) => {
    const [{ id }] = await engine.submissions.submitDraft(draftId, { again: false });
    return (await engine.submissions.follow([id]))[0];
  };
  return { lab, run, engine, first, send, uploaded: () => lab.storage.count(postingForm) };
}

test.each([false, true])(
  'run again reuses the stored files, even when the local ones are gone (joined: %s)',
  async (join) => {
    const { lab, run, engine, first, send, uploaded } = await afterOneJob({ join });
    const before = uploaded();
    rmSync(run.folder, { recursive: true });
    const draftId = engine.submissions.reopen(first.id, null);
    const { chosen } = await engine.drafts.view(draftId);
    await engine.drafts.edit(draftId, { type: 'options', options: { ...chosen, pipelineVersion: 'v5.9' } });
    await expect.poll(async () => (await engine.drafts.view(draftId)).checking).toBeNull();
    expect(
      (await engine.drafts.view(draftId)).problems.filter(({ severity }) => severity === 'error'),
    ).toEqual([]);
    expect((await send(draftId)).state).toBe('submitted');
    const [old, again] = await lab.service.jobs();
    expect(again.request).toEqual({ ...old.request, pipeline_version: 'v5.9' });
    expect(uploaded()).toBe(before);
    expect(engine.submissions.origins([first.jobId])[first.jobId].supersededBy).toBeNull();
  },
);

test('a retry of one that reuses stored files needs no local ones either', async () => {
  const { lab, run, engine, first, send, uploaded } = await afterOneJob();
  rmSync(run.folder, { recursive: true });
  lab.api.fail(posting('/v1/jobs/'), apiError(402, 'No credits are left'));
  const { id, reasonCode } = await send(engine.submissions.reopen(first.id, null));
  expect(reasonCode).toBe('refused');
  engine.submissions.ask(id, 'retry');
  expect(await engine.submissions.follow([id])).toMatchObject([{ state: 'submitted' }]);
  expect(uploaded()).toBe(12);
});

test('files that the service will not take again are uploaded afresh, for one new job', async () => {
  const { lab, engine, first, send, uploaded } = await afterOneJob();
  lab.api.fail(posting('/v1/jobs/'), apiError(409, 'Already used'));
  await send(engine.submissions.reopen(first.id, null));
  const [old, again, ...more] = await lab.service.jobs();
  expect([again.inputs, more, uploaded()]).toEqual([old.inputs, [], 24]);
});

test('a correction needs a reason, sends only renamed samples afresh, and supersedes the old analysis', async () => {
  const { lab, engine, first, send, uploaded } = await afterOneJob();
  expect(() => engine.submissions.reopen(first.id, ' ')).toThrow('Say why');
  const draftId = engine.submissions.reopen(first.id, 'B was mislabelled');
  const { id } = engine.drafts.get(draftId).samples.find(({ name }) => name === 'B');
  await engine.drafts.edit(draftId, { type: 'samples', changes: [{ id, name: 'C' }] });
  const twice = await Promise.allSettled([send(draftId), send(draftId)]);
  const jobs = await lab.service.jobs();
  expect([twice.map(({ status }) => status).sort(), jobs.length, uploaded()]).toEqual([
    ['fulfilled', 'rejected'],
    2,
    16,
  ]);
  expect(engine.submissions.origins([first.jobId, 'unknown'])).toEqual({
    [first.jobId]: {
      submissionId: first.id,
      supersededBy: { jobId: jobs[1].id, reason: 'B was mislabelled' },
      ownerEmail: first.ownerEmail,
      notSent: 0,
    },
  });
});
