import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { hostFragment, PRACTICE_HOST, writeHostGenome } from '../../../src/practice/made-up-host';
import { OPTIONS, startLab } from '../../support/lab';
import { fastqText } from '../../support/reads';
import { HEADERS, writeFileIn, writeMinknowRun } from '../../support/runs';
import { scratchDir } from '../../support/scratch';
import { QUICK } from '../watch/rig';

/** Pairs whose first `host` are the host's. */
function writeSample(folder: string, name: string, pairs: number, host: number) {
  for (const mate of [1, 2]) {
    const lines = fastqText({ seed: `${name} ${mate}`, reads: pairs, length: 150 })
      .toString()
      .split('\n');
    for (let n = 0; n < pairs; n++) {
      lines[4 * n] = `@${HEADERS.illumina(n + name.length * 100, mate)}`;
      if (n < host) lines[4 * n + 1] = hostFragment((name.length * 10 + n + mate / 3) / 200, 150);
    }
    writeFileIn(folder, `${name}_R${mate}.fastq.gz`, gzipSync(lines.join('\n')));
  }
}

test('the draft and inspect show the names, header and counts that the service then gets', async () => {
  const lab = await startLab({ analyse: false });
  const { drafts, submissions, hostIndexes } = await lab.engine();
  await hostIndexes.add(PRACTICE_HOST, await writeHostGenome(scratchDir()));
  writeSample(lab.reads, 'Miller', 10, 0);
  writeSample(lab.reads, 'Nakamura', 10, 7);
  const [id] = await drafts.add([lab.reads]);
  expect((await drafts.outgoing(id)).analyses).toMatchObject([
    { name: 'reads', codedNames: false, host: null, header: { text: HEADERS.illumina(600, 1) } },
  ]);

  await drafts.edit(id, {
    type: 'options',
    options: { ...OPTIONS, codedNames: true, removeHost: PRACTICE_HOST },
  });
  await drafts.edit(id, {
    type: 'samples',
    changes: [{ id: drafts.get(id).samples[1].id, negativeControl: true }],
  });
  const counts = [
    { readsIn: 20, readsRemoved: 0 },
    { readsIn: 20, readsRemoved: 14 },
  ];
  await expect
    .poll(async () => (await drafts.view(id)).samples.map(({ hostCounts }) => hostCounts))
    .toEqual(counts);
  const [shown] = (await drafts.outgoing(id)).analyses;

  const flags = [lab.reads, '--coded-names', '--remove-host', PRACTICE_HOST];
  const [inspected] = (await lab.run('inspect', ...flags, '--json')).json().drafts;
  expect(inspected.leaves).toEqual({ ...shown, metadata: [] });
  expect(inspected.samples.map(({ hostRemoval }) => hostRemoval.readsSent)).toEqual([20, 6]);
  const { stdout } = await lab.run('inspect', ...flags);
  expect(stdout).toMatch(new RegExp(`Nakamura +${inspected.samples[1].code} .* 20 +14 +6 `));
  expect(stdout).toMatch(/What leaves this computer[^]*does not recognise human DNA/);

  const headers: string[] = [];
  void lab.storage.fail(
    ({ method }) => method === 'POST',
    (upload) => {
      const [start, end] = [upload.body.indexOf('\x1f\x8b', 0, 'latin1'), upload.body.lastIndexOf('\r\n--')];
      headers.push(gunzipSync(upload.body.subarray(start, end)).toString().split('\n')[0]);
      return upload.forward();
    },
    Infinity,
  );
  await submissions.follow((await submissions.submitDraft(id, { again: false })).map((own) => own.id));
  const [job] = await lab.service.jobs();
  expect([job.name, job.inputs.map(({ filename }) => filename), job.request.user_provided_metadata]).toEqual([
    shown.name,
    shown.files.map(({ name }) => name),
    shown.metadata,
  ]);
  expect(headers).toContain(`@${shown.header?.text}`);
});

test('a folder shows its rules alone, and then its newest run', async () => {
  const lab = await startLab({ analyse: false });
  const { folders } = await lab.engine();
  mkdirSync(lab.reads);
  const config = {
    ...QUICK,
    mode: 'ask-before-upload',
    options: { sampleType: 'STOOL', name: '{flowcell}' },
  } as const;
  const { id } = await folders.add(lab.reads, config, { includeExisting: true });
  expect(await folders.outgoing(id)).toMatchObject({
    analyses: [],
    rules: { codedNames: false, host: null },
  });

  folders.watchWhenFree('A test');
  for (const [index, flowCell] of ['FAX00002', 'FAX00001'].entries()) {
    writeMinknowRun(join(lab.reads, flowCell), { flowCell });
    await expect
      .poll(() =>
        folders.runs(id, { offset: 0, limit: 9 }).items.filter(({ state }) => state === 'attention'),
      )
      .toHaveLength(index + 1);
  }
  expect((await folders.outgoing(id)).analyses).toMatchObject([
    { name: 'FAX00001', header: { text: expect.stringContaining('flow_cell_id=FAX00001 sample_id=Ward-7') } },
  ]);
  expect(lab.storage.seen).toEqual([]);
});
