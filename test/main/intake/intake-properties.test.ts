import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runEnding } from '../../../src/main/intake/find/run-folders';
import { groupBy } from '../../../src/main/support/collections';
import { isWithin } from '../../../src/main/support/paths';
import {
  writeAvitiRun,
  writeFileIn,
  writeIlluminaRun,
  writeMinknowRun,
  writePacbioRun,
  writeReads,
} from '../../support/runs';
import { scratchDir } from '../../support/scratch';
import { pathsOf, readAll } from './reading';

const oneOf = (words: string) => fc.constantFrom(...words.split('|'));
const file = fc.record({
  name: fc
    .tuple(
      oneOf('||x/|barcode01/|run/fastq_pass/barcode01/|run/fastq_fail/|run/basecalling/|tmp/'),
      oneOf('a|a|a_S1_L001|a_S1_L002|.a|Undetermined|SRR123456|FAX1_pass_0123abcd|FAX1_pass_4567abcd'),
      oneOf('|_R1|_R2|.R1|_R1_001|_R2_001|_I1_001|_0|_1|_2|_3'),
      oneOf('.fq|.fq|.fastq.gz|.pod5|.fq.part'),
    )
    .map((parts) => parts.join('')),
  style: oneOf('illumina|nanopore|unknown'),
  reads: fc.constantFrom(0, 1, 1, 1),
  order: fc.nat(),
});

test('order plays no part, and every file is in exactly one sample or is left out', async () => {
  const files = fc.uniqueArray(file, {
    selector: ({ name }) => name,
    minLength: 4,
    maxLength: 40,
    size: 'max',
  });
  const property = fc.asyncProperty(files, async (specs) => {
    const dir = scratchDir();
    const paths = specs.map(({ name, style, reads }) => writeReads(dir, name, { style, reads }));
    const shuffled = specs.toSorted((a, b) => a.order - b.order).map(({ name }) => join(dir, name));
    const read = async (roots) => (await readAll(roots)).map((draft) => ({ ...draft, id: '' }));
    const named = await read(paths);
    expect(await read(shuffled)).toEqual(named);

    for (const drafts of [named, await read(dir)]) {
      const sent = drafts.flatMap(pathsOf);
      for (const path of paths) {
        const isLeftOut = drafts.some(({ leftOut }) => leftOut.some((item) => isWithin(item.path, path)));
        expect(
          sent.filter((other) => other === path),
          path,
        ).toHaveLength(isLeftOut ? 0 : 1);
      }
      for (const { samples } of drafts) {
        expect(new Set(samples.map(({ id }) => id)).size).toBe(samples.length);
        for (const unit of groupBy(
          samples.flatMap(({ files }) => files),
          ({ unit }) => unit,
        ).values())
          expect(unit.map(({ mate }) => mate ?? '-').join('')).toMatch(/^(-|1|2|12)$/);
      }
    }
  });
  await fc.assert(property, { seed: 3, numRuns: 60 });
});

test('no damage to a run’s own files, and no header, throws or loses reads', async () => {
  const dir = scratchDir();
  const [minknow, miseq] = [writeMinknowRun(dir, { batches: 1 }), writeIlluminaRun(dir, { samples: ['a'] })];
  const [pacbio, aviti] = [writePacbioRun(dir), writeAvitiRun(dir)];
  const marker = pacbio.finishCell(0);
  const targets = [
    minknow.finish(),
    ...miseq.finish(),
    join(miseq.folder, 'RunInfo.xml'),
    marker,
    marker.replace('transferdone', 'metadata.xml'),
    join(aviti.folder, 'RunParameters.json'),
  ];
  const originals = targets.map((path) => readFileSync(path, 'utf8'));
  const odd = writeFileIn(dir, 'odd.fq');
  const expected = [...(await readAll(dir)).flatMap(pathsOf), odd].sort();
  const noise = fc.oneof(
    fc.string({ unit: 'binary' }),
    oneOf('<|>|"|=|\n|</Run>|<__proto__/>|&x;|<!DOCTYPE a [|null'),
  );
  const property = fc.asyncProperty(fc.nat(), fc.nat(200), noise, async (at, cut, text) => {
    for (const [index, original] of originals.entries()) {
      const start = at % original.length;
      writeFileSync(targets[index], original.slice(0, start) + text + original.slice(start + cut));
    }
    writeFileSync(odd, `@r${text.replace(/[\r\n]/g, '')}\nACGT\n+\nIIII\n`);
    expect((await readAll(dir)).flatMap(pathsOf).sort()).toEqual(expected);
    for (const { folder } of [minknow, miseq, pacbio, aviti]) {
      const ending = await runEnding(folder);
      if (ending.state === 'finished')
        expect(new Set(ending.markers.map(existsSync))).toEqual(new Set([true]));
    }
  });
  await fc.assert(property, { seed: 3, numRuns: 40 });
});
