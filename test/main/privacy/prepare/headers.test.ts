import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { bamData, bgzf } from '../../../support/bam';
import { record } from '../../reads/rig';
import { preparerRig, samTags, TOKEN } from './rig';

const { preparer, write, stage } = preparerRig();

const MODEL = 'dna_r10.4.1_e8.2_400bps_sup@v5.0.0';
const RUN = 'e8dfad65-1b2c-4d5e-8f90-123456789abc';
const UUID = '0a1b2c3d-1111-4222-8333-444455556666';

function gzipNamed(text: string, name: string) {
  const plain = gzipSync(text);
  const head = Buffer.from([0x1f, 0x8b, 8, 8, 1, 2, 3, 4, 0, 3]);
  return Buffer.concat([head, Buffer.from(`${name}\0`), plain.subarray(10)]);
}

describe('a coded header', () => {
  it('holds the allow-list and nothing else', async () => {
    const model = ` basecall_model_version_id=${MODEL}`;
    const cases = [
      ['A00123:45:HXYZ2DSXX:1:1101:1000:2000 1:N:0:ACGTACGT+TTGGCCAA', 'A0:0:T:0:0:0:# 1:N:0:0'],
      ['NB501234:7:HXYZ:1:1101:1:2:ACGTAC+rTTGGCA 2:Y:0:3', 'NB:0:T:0:0:0:#:ACGTAC+rTTGGCA 2:N:0:0'],
      ['NDX550123_RUO:7:HXYZ:1:1101:1:2/2', 'NDX:0:T:0:0:0:# 2:N:0:0'],
      ['M01234:7:000000000-ABCDE:1:1101:1:2_ACGTACGTAC', 'M0:0:T:0:0:0:#_ACGTACGTAC'],
      ['JANE1970:7:HXYZ:1:1101:1:2:ANNA 1:N:0:JANE', 'XX:0:T:0:0:0:# 1:N:0:0'],
      ['A0:7:HXYZ:1:1101:1:2:CArrANZA RX:Z:AGATA', 'A0:0:T:0:0:0:#'],
      ['V300012345L1C001R0010000001/1', 'rT-# 1:N:0:0'],
      [`${UUID} runid=${RUN} sample_id=Jane${model} barcode_alias=Jane`, `rT-#${model}`],
      [`${UUID}\tqs:f:20.1\tRG:Z:${RUN}_${MODEL}_Jane_1970\tRX:Z:ACGT-TTGA`, `rT-# RX:Z:ACGT-TTGA${model}`],
      [`x RG:Z:${RUN}_rna004_130bps_hac@v5.1.0`, 'rT-# basecall_model_version_id=rna004_130bps_hac@v5.1.0'],
      [`x${model}_Jane`, `rT-#${model}`],
      [`x${model}19700101`, 'rT-#'],
      ['x basecall_model_version_id=dna_r10.4.1_Jane_sup@v5.0.0', 'rT-#'],
      ['Jane Doe, read 7', 'rT-#'],
      ['Jane Doe, read 8', 'rT-#'],
      ['', 'rT-#'],
    ];
    const [{ records }] = await stage([write('a.fastq', cases.map(([header]) => record(header)).join(''))]);
    expect(records.map(({ header }) => header)).toEqual(
      cases.map(([, sent], at) => sent.replace(/(?<=^r|:0:)T/, TOKEN).replace('#', String(at + 1))),
    );
  });

  it('lets no planted marker out, and leaves the reads as they were', async () => {
    const marker = fc.stringMatching(/^[A-Za-z0-9_.:=@+ äß-]{0,8}$/).map((rest) => `Zq${rest}Qz`);
    const name = fc.constantFrom(
      '%',
      '%/1',
      `${UUID}_%`,
      '%:1:FC:1:2:3:4',
      'A0%:1:%:1:2:3:4:%',
      'NB1:1:FC:1:2:3:4:ACGTACGT%',
    );
    const field = fc.constantFrom(
      ...['%', 'sample_id=%', '1:N:0:%', '%:N:0:1', 'al:Z:%', 'RX:Z:%', 'RX:Z:ACGTACGT%', 'RX:Z:%ACGTACGT'],
      ...['RG:Z:', 'basecall_model_version_id='].flatMap((key) =>
        ['%', `%_${MODEL}_%`, `${MODEL}%`, MODEL.replace('400bps', '%')].map((value) => key + value),
      ),
    );
    const read = fc.record({
      marker,
      name,
      fields: fc.array(field, { maxLength: 4 }),
      calls: fc.array(fc.tuple(fc.constantFrom(...'ACGTN'), fc.constantFrom(...'!+5@I~')), { maxLength: 30 }),
    });
    await fc.assert(
      fc.asyncProperty(
        fc.array(read, { minLength: 1, maxLength: 20 }),
        fc.constantFrom('fastq', 'fastq.gz', 'bam'),
        fc.constantFrom('\n', '\r\n'),
        async (drawn, format, newline) => {
          const reads = drawn.map(({ marker, name, fields, calls }) => ({
            marker,
            name: name.replaceAll('%', marker),
            fields: fields.map((text) => text.replaceAll('%', marker)),
            bases: calls.map(([base]) => base).join(''),
            qualities: calls.map(([, quality]) => quality).join(''),
          }));
          const text = reads
            .flatMap((one) =>
              [
                `@${[one.name, ...one.fields].join(' ')}`,
                one.bases,
                `+${one.marker}`,
                one.qualities,
                '',
              ].join(newline),
            )
            .join('');
          const bam = () =>
            bamData({
              header: `@RG\tID:${reads[0].marker}\tDS:basecall_model=${reads[0].marker}\n`,
              reads: reads.map((one) => ({
                ...one,
                tags: Buffer.from(
                  one.fields
                    .map((tag) => `${/^..:Z:/.test(tag) ? tag.replace(':Z:', 'Z') : `COZ${tag}`}\0`)
                    .join(''),
                ),
              })),
            });
          const content =
            format === 'bam' ? bgzf(bam()) : format === 'fastq' ? text : gzipNamed(text, reads[0].marker);
          const [staged] = await stage([write(`Zq.${format}`, content)]);

          expect(staged.text).not.toMatch(/Zq|Qz/);
          expect([...staged.bytes.subarray(0, 10)]).toEqual([
            0x1f,
            0x8b,
            8,
            0,
            0,
            0,
            0,
            0,
            expect.any(Number),
            0xff,
          ]);
          expect(staged.records).toMatchObject(
            reads.map(({ bases, qualities }) => ({ bases, qualities, plus: '+' })),
          );
          for (const { header } of staged.records) {
            expect(header.replace(TOKEN, '').replace(` basecall_model_version_id=${MODEL}`, '')).toMatch(
              /^(r-|(A0|NB|XX):0::0:0:0:)\d+( [12]:N:0:0)?$/,
            );
          }
          expect(new Set(staged.records.map(({ header }) => header.split(' ')[0])).size).toBe(reads.length);
        },
      ),
      { seed: 12, numRuns: 150 },
    );
  });
});

describe('a BAM', () => {
  const header = `@RG\tID:one\tDS:runid=${RUN} basecall_model=${MODEL}\tSM:Jane\n`;
  const bam = (reads: Parameters<typeof bamData>[0]['reads']) =>
    write('a.bam', bgzf(bamData({ header, reads })));

  it('goes as the instrument read it', async () => {
    const path = bam([
      {
        name: 'plain',
        bases: 'AACGT',
        qualities: 'ABCDE',
        tags: samTags({ RG: 'one', SM: 'Jane', RX: 'ACGTAC' }),
      },
      { name: 'plain', bases: 'AAC', qualities: 'ABC', flags: 0x100 },
      { name: 'plain', bases: 'GT', qualities: 'DE', flags: 0x800 },
      { name: 'pair', bases: 'AACRN', qualities: 'ABCDE', flags: 0x51 },
      { name: 'pair', bases: 'GGTA', qualities: null, flags: 0x81 },
    ]);
    const model = `basecall_model_version_id=${MODEL}`;
    const text = (first: string, second: string) =>
      record(`${first} RX:Z:ACGTAC ${model}`, 'AACGT', 'ABCDE') +
      record(`${second} 1:N:0:0 ${model}`, 'NYGTT', 'EDCBA') +
      record(`${second} 2:N:0:0 ${model}`, 'GGTA', '""""');
    expect(await stage([path])).toMatchObject([{ text: text(`r${TOKEN}-1`, `r${TOKEN}-2`), readsIn: 3 }]);
    expect(await stage([path], { readNames: null })).toMatchObject([{ text: text('plain', 'pair') }]);
  });

  it('is refused when its mates lie apart', async () => {
    const read = (name: string, flags: number) => ({ name, flags, bases: 'ACGT', qualities: 'IIII' });
    for (const reads of [[read('a', 0x41), read('b', 0x41), read('a', 0x81)], [read('a', 0x41)]])
      await expect(stage([bam(reads)])).rejects.toThrow(/record 1 is not next to its mate.*samtools collate/);
  });

  it('shows its header and tags in a preview', async () => {
    const path = bam([{ name: 'a', bases: 'AC', qualities: 'II', tags: samTags({ al: 'Doe' }) }]);
    const asItLies = await preparer.preview(path, null);
    expect(asItLies).toEqual({ sent: 'a', source: ['alZDoe', header.trim()], surviving: asItLies.source });
    expect((await preparer.preview(path, null, 0, true)).surviving).toEqual([
      `a basecall_model_version_id=${MODEL}`,
    ]);
  });
});

describe('a preview', () => {
  it('is the header that is sent, beside what the source holds', async () => {
    const text = '@A00123:45:HX:1:1:1:2 sample_id=Jane\nACGT\n+Doe\nIIII\n';
    const paths = [write('R1.fq.gz', gzipNamed(text, 'Smith.fq')), write('R2.fq', text)];
    const [first, second] = await stage(paths);
    const coded = await preparer.preview(paths[0], TOKEN, 1);
    expect(coded.sent).toBe(first.records[0].header);
    expect(coded.source).toEqual(['A00123:45:HX:1:1:1:2 sample_id=Jane', 'Doe', 'Smith.fq']);
    expect(coded.surviving).toEqual([coded.sent]);
    expect((await preparer.preview(paths[1], TOKEN, 2)).sent).toBe(second.records[0].header);
    expect((await preparer.preview(paths[0], null)).surviving).toEqual(coded.source);
    expect((await preparer.preview(paths[0], null, 1, true)).surviving).toEqual([coded.source[0]]);
  });

  it('shows no header for a file that is empty or is not reads', async () => {
    for (const content of ['', '>fasta\nACGT\n'])
      expect((await preparer.preview(write('a.fq', content), TOKEN)).sent).toBeNull();
  });
});
