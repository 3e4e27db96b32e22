/** No recipe makes sent reads new. */
import { readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { openLedger } from '../../../src/main/ledger/ledger';
import { OPTIONS } from '../../support/lab';
import { writeFastq } from '../../support/reads';
import { scratchDir } from '../../support/scratch';
import { startWindow } from './rig';

const CODED = { options: { ...OPTIONS, codedNames: true } };
const PLAIN = { options: OPTIONS };
const KEYS = [Buffer.alloc(32, 1), Buffer.alloc(32, 2)];

const asked = (choices) => ({ again: false, checks: 'full' as const, ...choices });

test.each([
  ['coded', 'uncoded', CODED, PLAIN],
  ['uncoded', 'coded', PLAIN, CODED],
])('reads that went %s do not go again %s unasked', async (_, __, first, second) => {
  const { lab, write, command } = await startWindow();
  write('Ann', 'Bob');
  await command(first);
  await expect(command(second)).rejects.toThrow(/with other options/);
  expect(await lab.service.jobs()).toHaveLength(1);
});

test('the same coded request is the same one after its files were touched, and under a new key', async () => {
  const { lab, engine, write, command } = await startWindow();
  const [path] = write('Ann', 'Bob');
  const [first] = await command(CODED);
  utimesSync(path, new Date(), new Date());
  engine.codes.makeCurrent(engine.codes.addKey(KEYS[0]));
  expect(await command(CODED)).toMatchObject([{ id: first.id }]);
  expect(await lab.service.jobs()).toHaveLength(1);
});

test('a queued submission makes way for the same with coded names, but not the other way round', async () => {
  const { lab, submissions, folder, write, follow } = await startWindow();
  write('Ann');
  const [plain] = (await submissions.submitPaths([folder], asked(PLAIN))).submissions;
  const coded = (await submissions.submitPaths([folder], asked(CODED))).submissions;
  expect(submissions.get(plain.id).state).toBe('cancelled');
  await expect(submissions.submitPaths([folder], asked(PLAIN))).rejects.toThrow(/with other options/);
  await follow(coded);
  expect((await lab.service.jobs()).map(({ request }) => request.user_provided_name)).toEqual([
    expect.stringMatching(/^A\w{13}$/),
  ]);
});

test.each([
  ['uncoded', 'coded', PLAIN, CODED],
  ['coded', 'uncoded', CODED, PLAIN],
  ['coded', 'under another key', CODED, CODED],
])(
  'what another workstation sent %s holds it %s, and no query has the name',
  async (_, __, first, second) => {
    const { lab, engine, folder, write, command } = await startWindow();
    write('Ann', 'Bob');
    engine.codes.makeCurrent(engine.codes.addKey(KEYS[0]));
    const [{ jobId }] = await command(first);

    const other = await lab.engine({ home: scratchDir() });
    other.codes.addKey(KEYS[0]);
    other.codes.makeCurrent(other.codes.addKey(KEYS[1]));
    const [{ id }] = (await other.submissions.submitPaths([folder], asked(second))).submissions;
    const [held] = await other.submissions.follow([id]);
    expect(held).toMatchObject({ reasonCode: 'possible-duplicate', candidateJobIds: [jobId] });
    expect(lab.api.seen.filter(({ url }) => url.search.includes('Run'))).toEqual([]);
  },
);

test('a top-up of a coded sample is coded, and uses the stored file', async () => {
  const { lab, write, command, filesSent, uploaded } = await startWindow();
  await command(CODED, write('Annabel'));
  const later = writeFastq(join(lab.reads, 'Later', 'Annabel.fastq'), { bytes: 4000 });
  await command({ ...PLAIN, topUp: true }, [later]);
  const [first, second] = await filesSent();
  expect(first).toMatch(/^S\w{13}\.fastq\.gz$/);
  expect([second.split(' ').sort(), uploaded()]).toEqual([[first, first.replace('.', '_2.')], 2]);
});

test('a code that another name has had holds the submission, and the key is in no log or event', async () => {
  const { lab, engine, write, command } = await startWindow();
  const [ann, bob] = write('Ann', 'Bob');
  await command(CODED, [ann]);
  const ledger = openLedger(join(engine.home, 'ledger.sqlite'));
  const code = engine.codes.codeOf(engine.codes.requireKeyId(), 'sample', 'Bob');
  ledger.run('UPDATE samples SET stem = ?', code);
  expect(await command(CODED, [bob])).toMatchObject([{ state: 'held', reasonCode: 'code-collision' }]);
  expect(await lab.service.jobs()).toHaveLength(1);

  const { secret } = ledger.one(z.object({ secret: z.string() }), 'SELECT secret FROM code_keys');
  const events = JSON.stringify(ledger.all(z.unknown(), 'SELECT * FROM events'));
  ledger.close();
  expect(events + readFileSync(join(engine.home, 'logs', 'readlift.log'), 'utf8')).not.toContain(secret);
});
