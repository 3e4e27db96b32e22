import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { saveExport } from '../../../src/main/support/export-file';
import { writeFileIn } from '../../support/runs';
import { scratchDir } from '../../support/scratch';

describe.each([
  ['audit', 'export-failed'],
  ['presets', 'export-failed'],
  ['template', 'template-not-saved'],
  ['bundle', 'bundle-not-saved'],
  ['receipt', 'receipt-unwritable'],
] as const)('an export of %s', (what, code) => {
  test.each([
    ['S1.fastq.gz', 'export-failed'],
    ['S1.BAM', 'export-failed'],
    ['ledger.sqlite', code],
    ['settings.json', code],
  ])('is not saved over %s', async (name, expected) => {
    const dir = scratchDir();
    writeFileIn(dir, 'ledger.sqlite', 'kept');
    const path = writeFileIn(dir, name, 'kept');
    await expect(saveExport(what, path, 'new')).rejects.toMatchObject({
      code: expected,
      message: expect.stringContaining(path),
    });
    expect(readFileSync(path, 'utf8')).toBe('kept');
  });

  test('replaces an earlier one, and makes no folder', async () => {
    const dir = scratchDir();
    const path = writeFileIn(dir, 'settings.json', 'old');
    await saveExport(what, path, 'new');
    await expect(saveExport(what, join(dir, 'away', 'x.csv'), 'new')).rejects.toMatchObject({ code });
    expect([readdirSync(dir), readFileSync(path, 'utf8')]).toEqual([['settings.json'], 'new']);
  });

  test.skipIf(process.platform === 'win32')('does not reach reads through a link', async () => {
    const dir = scratchDir();
    const reads = writeFileIn(dir, 'S1.fq', 'kept');
    symlinkSync(reads, join(dir, 'out.csv'));
    await expect(saveExport(what, join(dir, 'out.csv'), 'new')).rejects.toMatchObject({
      code: 'export-failed',
    });
    expect(readFileSync(reads, 'utf8')).toBe('kept');
  });
});
