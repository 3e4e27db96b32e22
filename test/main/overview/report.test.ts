import { readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openLedger } from '../../../src/main/ledger/ledger';
import { monthOf } from '../../../src/shared/report';
import { anyRequest } from '../../support/faults';
import { OPTIONS, startLab } from '../../support/lab';
import { writeMinknowRun, writeReads } from '../../support/runs';
import { MIXED, startWindow } from '../submissions/rig';
import { startWatching } from '../watch/rig';

const HOUR_MS = 3_600_000;
const NOW = monthOf(new Date());
const NO_REPEATS = { again: 0, corrected: 0, toppedUp: 0, interim: 0 };

const brief = ({ counts }) =>
  counts.map(
    ({ control, sampleType, outcome, samples }) =>
      `${samples} ${control ? 'control' : sampleType} ${outcome}`,
  );

/** Stands in for the months that a test cannot wait. */
function rewrite({ env }, sql: string, ...values: string[]) {
  const ledger = openLedger(join(env.READLIFT_HOME, 'ledger.sqlite'));
  ledger.run(sql, ...values);
  ledger.close();
}

test('a sample counts once, in its first month, through shared controls, corrections and repeats', async () => {
  const { lab, engine, submissions, write, drop, send, change, command } = await startWindow();
  const [, b] = write('A', 'B', 'NTC', 'C');
  const sent = await send(await drop(`${MIXED}C,urine\nGone,urine\n`));
  rewrite(lab, 'UPDATE submissions SET created_at = ?', new Date(2020, 2, 31, 23, 59, 59).toISOString());
  const [stool, urine] = [2, 3].map((count) => sent.find(({ sampleCount }) => sampleCount === count));
  const correction = submissions.reopen(urine.id, 'Mislabelled');
  await change(correction, { C: { name: 'D' } });
  const [corrected] = await send(correction);
  // Alone, its file is another set of loose reads.
  const [again] = await command({ again: true, options: { ...OPTIONS, sampleType: 'URINE' } }, [b]);
  await lab.service.setJobStatus(stool.jobId, 'marked_in_error');
  for (const { jobId } of [corrected, again]) await lab.service.setJobStatus(jobId, 'success');

  const march = await engine.reports.of('2020-03');
  expect(brief(march)).toEqual([
    '1 STOOL withdrawn',
    '2 URINE analysed',
    '1 null no-reads',
    '1 control analysed',
  ]);
  expect(march).toMatchObject({
    samples: 5,
    repeats: NO_REPEATS,
    turnaround: { samples: 0, notSaved: 2, medianSeconds: null, p90Seconds: null },
  });
  expect((await engine.reports.of('2020-04')).samples).toBe(0);
  expect(await engine.reports.of(NOW)).toMatchObject({
    samples: 0,
    repeats: { ...NO_REPEATS, corrected: 2, again: 1 },
  });
});

test('an interim adds no sample, a run that sent nothing is counted, and a top-up is a repeat', async () => {
  const watch = await startWatching({ jobStepMs: Infinity });
  const { engine, root, run, jobs } = watch;
  const report = () => engine().reports.of(NOW);
  const made = writeMinknowRun(root, { finished: false, barcodes: { barcode01: 'P-1', barcode02: 'P-2' } });
  const { id, samples } = await run({ actions: expect.arrayContaining(['analyse-now']) });
  await engine().folders.actions.analyseNow(id, [samples[0].id]);
  await jobs(1);
  await expect.poll(async () => (await report()).repeats.interim).toBe(1);
  expect(brief(await report())).toEqual(['2 STOOL waiting']);
  made.finish();
  await expect.poll(async () => brief(await report())).toEqual(['2 STOOL analysing']);

  const more = writeMinknowRun(join(root, '..', 'more'), {
    flowCell: 'FAB22222',
    barcodes: { barcode01: 'P-1' },
  });
  const choices = { options: { sampleType: 'STOOL' }, again: false, checks: 'full', topUp: true } as const;
  const { submissions } = await engine().submissions.submitPaths([more.folder], choices);
  await engine().submissions.follow([submissions[0].id]);
  const other = join(root, '..', 'other');
  writeMinknowRun(other, { flowCell: 'FAC33333' });
  const folder = await watch.add(other, { filters: { barcode: ['barcode77'] } }, true);
  await run({ code: 'nothing-chosen' }, folder.id);
  expect(brief(await report())).toEqual(['3 STOOL analysing', '2 null left-out']);
  expect((await report()).repeats).toEqual({ ...NO_REPEATS, interim: 1, toppedUp: 1 });
});

test('the command gives turnaround, credits and a safe CSV, also offline and signed out', async () => {
  const lab = await startLab({ analyse: false });
  const engine = await lab.engine();
  const owner = await engine.auth.requireOwner();
  const results = join(lab.reads, 'results');
  await Promise.all(
    [1, 2, 12, 99].map(async (hours) => {
      const path = writeReads(join(lab.reads, String(hours)), `S${String(hours)}.fastq`);
      const ended = new Date(Date.now() - hours * HOUR_MS);
      utimesSync(path, ended, ended);
      const choices = { options: OPTIONS, again: false, checks: 'full' } as const;
      const { submissions } = await engine.submissions.submitPaths([path], choices);
      const [{ jobId }] = await engine.submissions.follow([submissions[0].id]);
      await engine.jobs.waitUntilEnded(owner, jobId, { forOutputs: true });
      if (hours < 99) await engine.jobs.download(owner, jobId, { dir: join(results, jobId) });
    }),
  );
  rewrite(lab, 'UPDATE submissions SET lab_name = ?', '=1+1');
  const csv = join(lab.reads, 'report.csv');
  const report = (await lab.run('report', '--month', NOW, '--csv', csv, '--json')).json();
  const { medianSeconds, p90Seconds } = report.turnaround;
  expect([medianSeconds, p90Seconds].map((seconds) => Math.round(seconds / 360) / 10)).toEqual([2, 10]);
  expect(report).toMatchObject({
    counts: [{ lab: '=1+1', sampleType: 'STOOL', outcome: 'analysed', samples: 4 }],
    turnaround: { samples: 3, notSaved: 1 },
    credits: { state: 'current', expiring: [{ sampleType: 'metagenomic', left: 8 }] },
  });
  expect(readFileSync(csv, 'utf8')).toContain(`\r\n${NOW},samples,'=1+1,STOOL,analysed,4,\r\n`);
  await expect(engine.reports.saveCsv(report, join(lab.reads, '1', 'S1.fastq'))).rejects.toThrow(
    'file of reads',
  );

  lab.api.fail(anyRequest, 'hang', Infinity);
  const [offline, wrong] = await Promise.all([lab.run('report'), lab.run('report', '--month', '2026-13')]);
  expect(offline).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Stool +Analysed +4[^]*Median +2 h[^]*as last seen[^]*Metagenomic/),
  });
  expect(wrong).toMatchObject({ code: 2, stderr: expect.stringContaining('YYYY-MM') });
  await engine.auth.signOut();
  expect(await engine.reports.of(NOW)).toMatchObject({
    samples: 4,
    credits: { state: 'unknown', expiring: null },
  });
});
