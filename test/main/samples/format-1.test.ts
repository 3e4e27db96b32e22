import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openLedger } from '../../../src/main/ledger/ledger';
import { MIGRATIONS } from '../../../src/main/ledger/migrations';
import { SampleStore } from '../../../src/main/samples/store';
import { restoreLedger } from '../../fixtures/fixture';
import { scratchDir } from '../../support/scratch';

const idOf = (n: number) => `5ab${String(n).padStart(9, '0')}`;

/** `recorded` replaces parts of the plan in the first submission's event. */
function migrated(recorded = {}) {
  const path = join(scratchDir(), 'ledger.sqlite');
  restoreLedger(1, path);
  const old = openLedger(path, MIGRATIONS.slice(0, 1));
  old.run(
    `UPDATE events SET data = json_patch(data, ?) WHERE type = 'accepted' AND submission_id = ?`,
    JSON.stringify(recorded),
    idOf(1),
  );
  old.close();
  const ledger = openLedger(path);
  onTestFinished(() => {
    ledger.close();
  });
  return new SampleStore(ledger);
}

test('the samples of format 1 get their rows and outcomes', () => {
  const samples = migrated();
  expect(samples.outcomes(idOf(2))).toMatchObject([{ sample: 'Cancelled', outcome: 'cancelled' }]);
  expect(samples.outcomes(idOf(4))).toMatchObject([
    { sample: 'CSF-1', remoteName: 'CSF-1', outcome: 'superseded', reads: expect.any(Number), bases: null },
    { sample: 'NTC', role: 'negative-control', outcome: 'superseded' },
  ]);
  expect(samples.manifest(idOf(4)).sent[0].metadata).toEqual({ ward: 'Süd 5' });
  expect(samples.runKey(idOf(5))).toBe(samples.runKey(idOf(4)));
  expect(samples.outcomes(idOf(7))).toMatchObject([
    { barcode: 'barcode01', run: 'Ward-7', outcome: 'waiting' },
  ]);
});

test('so do those that it left out, as far as its events tell', () => {
  const leftOut = [
    ['/lab/S9_S9_L001_R1_001.fastq.gz', 'excluded'],
    ['/lab/S9_S9_L001_R2_001.fastq.gz', 'excluded'],
    ['/lab/fastq_pass/barcode08/FAX1_pass_barcode08_0.fastq.gz', 'not-in-sheet'],
    ['/lab/fastq_pass/barcode08/FAX1_pass_barcode08_1.fastq.gz', 'not-in-sheet'],
    ['/lab/fastq_pass/P-5/FAX1_pass_P-5_0.fastq.gz', 'filtered'],
    ['/lab/fastq_fail', 'failed'],
  ].map(([path, code]) => ({ path, code, reason: `Because: ${code}` }));
  const edits = ['Patient 9: excluded changed from “no” to “yes”'];
  const samples = migrated({ leftOut, edits });
  expect(samples.outcomes(idOf(1)).slice(1)).toMatchObject([
    { sample: 'Patient 9', outcome: 'left-out', reason: 'Because: excluded', remoteName: null },
    { sample: 'barcode08', barcode: 'barcode08', outcome: 'left-out' },
    { sample: 'P-5', outcome: 'left-out' },
  ]);
});
