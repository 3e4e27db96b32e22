/** A marker is planted in every place that can hold a name, and sought in every byte that leaves. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync, inflateRawSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { writeBam } from '../../support/bam';
import { anyRequest, partNumberOf } from '../../support/faults';
import type { TestLab } from '../../support/lab';
import { fastqText } from '../../support/reads';
import { writeFileIn, writeMinknowRun } from '../../support/runs';
import { scratchDir } from '../../support/scratch';
import { startWindow } from '../submissions/rig';
import { startWatching } from '../watch/rig';

/** No marker holds another. A place has five letters or more, as fewer come up by chance in packed bytes. */
const mark = (place: string) => `zq${place}qz`;
const GZIP_START = Buffer.from([0x1f, 0x8b, 0x08]);

/** Member by member, since a form goes on after its file and `gunzip` takes that for damage. */
function inflated(bytes: Buffer): Buffer[] {
  const found: Buffer[] = [];
  for (let at = bytes.indexOf(GZIP_START); at >= 0; at = bytes.indexOf(GZIP_START, at + 1)) {
    try {
      const flags = bytes[at + 3];
      let start = at + 10 + (flags & 4 ? 2 + bytes.readUInt16LE(at + 10) : 0);
      for (const text of [8, 16]) if (flags & text) start = bytes.indexOf(0, start) + 1;
      found.push(inflateRawSync(bytes.subarray(start)));
    } catch {
      // Those three bytes were not the start of a member.
    }
  }
  return found;
}

function listen({ api, storage }: TestLab) {
  const heard: Buffer[] = [];
  const parts: Buffer[] = [];
  for (const proxy of [api, storage])
    proxy.fail(
      anyRequest,
      (request) => {
        const { url, headers, body, forward } = request;
        if (partNumberOf(request)) parts[partNumberOf(request) - 1] = body;
        heard.push(Buffer.from(`${url.href} ${JSON.stringify(headers)}`), body, ...inflated(body));
        return forward();
      },
      Infinity,
    );
  const text = () => Buffer.concat(heard).toString('latin1');
  return {
    parts,
    text,
    has: (sequence: string) => text().includes(sequence),
    places: () =>
      [...new Set(Array.from(text().matchAll(/zq([a-z]{5,}?)qz/gi), ([, place]) => place))].sort(),
  };
}

/** As `gzip` writes it: with the file's name, and here a comment too. */
function gzipNamed(text: string) {
  const plain = gzipSync(text);
  const header = Buffer.from(plain.subarray(0, 10));
  header[3] = 0x18;
  const names = Buffer.from(`${mark('gzipname')}.fastq\0${mark('gzipcomment')}\0`);
  return Buffer.concat([header, names, plain.subarray(10)]);
}

function plantIn(path: string) {
  const fields = `barcode_alias=${mark('headeralias')} protocol_group_id=${mark('experiment')}`;
  const lines = gunzipSync(readFileSync(path)).toString().split('\n');
  const planted = lines.map((line, at) =>
    line === '+' ? `+${lines[at - 2].slice(1)} ${fields}` : at % 4 === 0 && line ? `${line} ${fields}` : line,
  );
  writeFileSync(path, gzipNamed(planted.join('\n')));
}

function unfinishedRun(parent: string) {
  const barcodes = { barcode01: mark('alias'), barcode02: null };
  const run = writeMinknowRun(join(parent, mark('folder')), {
    barcodes,
    library: mark('library'),
    finished: false,
  });
  run.files.forEach(plantIn);
  return run;
}

function markedRun(parent: string) {
  const run = unfinishedRun(parent);
  run.finish();
  return run;
}
const IN_RUN = ['alias', 'experiment', 'gzipcomment', 'gzipname', 'headeralias', 'library'];
const SHEET = `barcode,alias\n1,${mark('alias')}\n2,${mark('sheet')}\n`;
const firstBases = (files: string[]) =>
  files.map((path) => gunzipSync(readFileSync(path)).toString().split('\n')[1]);

test.each([true, false])('a drop, run again and corrected (coded: %s)', async (codedNames) => {
  const { lab, engine, drafts, submissions, send, change } = await startWindow();
  const wire = listen(lab);
  const run = markedRun(lab.reads);
  const loose = join(lab.reads, mark('loosefolder'));
  const bases = 'GATTACA'.repeat(20);
  const record = (n) => `@${mark('readname')}-${n}\n${bases}\n+${mark('plusline')}\n${'I'.repeat(140)}\n`;
  writeFileIn(loose, `${mark('filename')}.fastq`, record(1) + record(2));
  const inBam = 'CATTAG'.repeat(20);
  const tags = Buffer.from(`alZ${mark('bamtag')}\0RGZ${mark('bamgroup')}\0`);
  writeBam(join(loose, `${mark('bamfile')}.bam`), {
    header: `@HD\tVN:1.6\n@RG\tID:${mark('bamgroup')}\tSM:${mark('bamheader')}\n`,
    reads: [{ name: mark('bamread'), bases: inBam, qualities: 'I'.repeat(120), tags }],
  });

  const options = { platform: 'NANOPORE', sampleType: 'STOOL', codedNames } as const;
  const [ofRun] = await drafts.add([run.folder]);
  await drafts.edit(ofRun, { type: 'options', options });
  await drafts.edit(ofRun, { type: 'import-sheet', path: writeFileIn(scratchDir(), 'sheet.csv', SHEET) });
  await change(ofRun, { [mark('sheet')]: { negativeControl: true } });
  const [first] = await send(ofRun);
  const [ofLoose] = await drafts.add([loose]);
  await drafts.edit(ofLoose, { type: 'options', options });
  await send(ofLoose);

  // Neither may undo the coding.
  const uploaded = lab.storage.seen.length;
  const again = submissions.reopen(first.id, null);
  await drafts.edit(again, {
    type: 'options',
    options: { ...options, codedNames: false, name: mark('analysis') },
  });
  await send(again);
  expect(lab.storage.seen).toHaveLength(uploaded);
  const correction = submissions.reopen(first.id, mark('reason'));
  await change(correction, { [mark('alias')]: { name: mark('corrected') } });
  await send(correction);

  expect(await lab.service.jobs()).toHaveLength(4);
  expect([bases, ...(codedNames ? [inBam] : []), ...firstBases(run.files)].every(wire.has)).toBe(true);
  const inLoose = ['bamfile', 'bamgroup', 'bamheader', 'bamread', 'bamtag', 'filename', 'loosefolder'];
  const inTheRest = ['analysis', 'corrected', 'plusline', 'readname', 'sheet'];
  expect(wire.places()).toEqual(codedNames ? [] : [...IN_RUN, ...inLoose, ...inTheRest].sort());
  expect(engine.codes.keyIds()).toHaveLength(codedNames ? 1 : 0);
});

test.each([true, false])('a watched run (coded: %s)', async (codedNames) => {
  const sheetsDir = scratchDir();
  const options = { sampleType: 'STOOL', codedNames, name: `${mark('analysis')} {run}` };
  const watch = await startWatching({ config: { sheetsDir, options } });
  const wire = listen(watch.lab);
  writeFileIn(sheetsDir, 'FAX12345.csv', SHEET);
  const run = markedRun(watch.root);
  await watch.jobs(1);
  expect(firstBases(run.files).every(wire.has)).toBe(true);
  expect(wire.places()).toEqual(codedNames ? [] : [...IN_RUN, 'analysis', 'sheet'].sort());
});

test('an interim analysis of a coded run, and then its final one', async () => {
  const sheetsDir = scratchDir();
  const options = { sampleType: 'STOOL', codedNames: true };
  const watch = await startWatching({ config: { sheetsDir, options } });
  const wire = listen(watch.lab);
  writeFileIn(sheetsDir, 'FAX12345.csv', SHEET);
  const run = await watch.restart(() => unfinishedRun(watch.root));
  await expect
    .poll(() => watch.engine().submissions.list({ offset: 0, limit: 1 }).items)
    .toMatchObject([{ filesStored: run.files.length }]);
  const [{ id, samples }] = watch.runs();
  await watch.engine().folders.actions.analyseNow(id, [samples[0].id]);
  await watch.jobs(1);
  run.finish();
  const names = (await watch.jobs(2)).map(({ request }) => request.user_provided_name);
  expect(new Set(names).size).toBe(2);
  expect(firstBases(run.files).every(wire.has)).toBe(true);
  expect(wire.places()).toEqual([]);
});

test('a file that goes in parts, and its top-up', async () => {
  const { lab, command } = await startWindow();
  const wire = listen(lab);
  const options = { platform: 'NANOPORE', sampleType: 'STOOL' } as const;
  const big = fastqText({ reads: 2500, length: 5000 })
    .toString()
    .replaceAll('\n+\n', `\n+${mark('plusline')}\n`);
  const first = writeFileIn(join(lab.reads, mark('folder')), `${mark('sample')}.fastq`, big);
  await command({ options: { ...options, codedNames: true } }, [first]);
  const later = writeFileIn(
    join(lab.reads, mark('later')),
    `${mark('sample')}.fastq`,
    `@${mark('readname')}\nGATTACA\n+\nIIIIIII\n`,
  );
  await command({ options, topUp: true }, [later]);

  expect((await lab.service.jobs()).map(({ inputs }) => inputs.length).sort()).toEqual([1, 2]);
  expect(wire.parts).toHaveLength(2);
  // A gzip member may lie across two parts.
  const whole = gunzipSync(Buffer.concat(wire.parts)).toString();
  const [, topUpName] = /(@r\w{16}-1)\nGATTACA\n/.exec(wire.text())!;
  expect([whole.split('\n+\n').length - 1, whole.includes(topUpName)]).toEqual([2500, false]);
  expect([whole.includes('zq'), wire.places()]).toEqual([false, []]);
});

test('without coded names, a draft says where an alias that a sheet replaced would still go', async () => {
  const { lab, drafts, drop } = await startWindow();
  const run = writeMinknowRun(lab.reads, { barcodes: { barcode01: mark('headeralias') }, finished: false });
  run.files.forEach(plantIn);
  run.finish();
  const { problems } = await drafts.view(await drop('barcode,alias\n1,P001\n', [run.folder]));
  expect(problems.find(({ code }) => code === 'name-in-headers').message).toContain(mark('headeralias'));
});

test('a watched run waits for its host index', async () => {
  const watch = await startWatching({ config: { options: { sampleType: 'STOOL', removeHost: 'cow' } } });
  markedRun(watch.root);
  await watch.run({ state: 'attention', detail: expect.stringContaining('no index of that name') });
  expect(watch.lab.storage.seen).toEqual([]);
  const genome = fastqText({ reads: 1 }).toString().split('\n')[1];
  await watch.engine().hostIndexes.add('cow', writeFileIn(scratchDir(), 'cow.fasta', `>cow\n${genome}\n`));
  await watch.jobs(1);
});
