import { expect, test } from 'vitest';
import { presetsText, readPresets } from '../../../src/main/presets/presets-file';
import { parsePolicy } from '../../../src/main/settings/policy-text';
import { writeFileIn } from '../../support/runs';
import { scratchDir } from '../../support/scratch';

const presetsWith = (options) => [{ name: 'CSF', options, join: false }];
const imported = (options) =>
  readPresets(writeFileIn(scratchDir(), 'p.json', presetsText(presetsWith(options))));
const inPolicy = (options) =>
  parsePolicy(JSON.stringify({ locked: { presets: presetsWith(options) } })).presets;

test('a file of presets and a policy read limits alike, and name one that is wrong', async () => {
  const written = { minReads: 5000, minBases: '50M', minQuality: 9.5, maxControlReads: 0 };
  for (const [preset] of [await imported(written), inPolicy(written)])
    expect(preset.options).toEqual({ ...written, minBases: 50e6 });
  await expect(imported({ minReads: -1 })).rejects.toThrow('minReads is -1. Write a whole number');
  expect(() => inPolicy({ minQuality: 'high' })).toThrow('"minQuality" must be a Phred score');
});
