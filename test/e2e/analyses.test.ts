import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { getting } from '../support/faults';
import { COLLEAGUE, REVIEWER_LAB } from '../support/practice';
import { scratchDir } from '../support/scratch';
import { inspect } from './looks';
import { button, field, openScreen, startSignedIn, startWithStorageProxy } from './steps';

const PNG = readFileSync(new URL('../../resources/icon.png', import.meta.url));

test('10,000 analyses are paged and filtered, and results are previewed, saved and flagged', async () => {
  const { app, page, service } = await startSignedIn({ pastJobs: 10_000 });
  const look = (screen) => inspect(app, screen, { practice: false });
  const rows = page.getByRole('table', { name: 'Analyses' }).locator('tbody tr');
  const column = async (index) => [...new Set(await rows.locator(`> :nth-child(${index})`).allInnerTexts())];
  await openScreen(page, 'Analyses');
  await page.getByText('1–50', { exact: true }).waitFor();
  expect(await rows.count()).toBe(50);
  await look('analyses-many');
  const first = await column(1);
  await button(page, 'Next page').click();
  await page.getByText('51–100').waitFor();
  expect((await column(1)).filter((name) => first.includes(name))).toEqual([]);

  await field(page.getByRole('search'), 'Status').selectOption('running');
  await page.getByText('1 found in analyses 1–500.').waitFor();
  await button(page, 'Next page').click();
  await page.getByText('0 found in analyses 501–1,000.').waitFor();
  await look('analyses-scanning');
  await field(page.getByRole('search'), 'Status').selectOption('failure');
  await field(page, 'Owner').selectOption({ label: 'Practice Colleague' });
  await field(page, 'Lab').selectOption(REVIEWER_LAB.id);
  await expect
    .poll(() => Promise.all([2, 3, 4].map(column)))
    .toEqual([['Failed'], [REVIEWER_LAB.name], [`Practice ${COLLEAGUE.last_name}`]]);
  await field(page, 'Search by name').fill('no such name');
  await button(page, 'Clear the filters').click();

  const [job] = (await app.invoke('jobs:list', { offset: 7000, limit: 1, name: '', status: 'success' }))
    .items;
  await field(page, 'Search by name').fill(job.user_provided_name.slice(-5));
  await button(page, job.user_provided_name).click();
  await button(page, 'Preview report.html').waitFor();
  await field(page, 'Search the outputs').fill('files.TSV');
  await button(page, 'Preview summary/files.tsv').click();
  await page.getByRole('dialog').getByRole('cell', { name: 'Specimen-1.fastq' }).waitFor();
  await look('preview-table');
  await button(page, 'Close').click();
  await field(page, 'Search the outputs').fill('');

  const folder = scratchDir();
  await field(page, 'Select summary/').check();
  await field(page, 'Select report.html').check();
  await app.answerDialog([folder]);
  await button(page, 'Download 5 selected').click();
  await button(page, 'Show report.html in its folder').click();
  const dir = join(folder, readdirSync(folder)[0]);
  expect(readdirSync(dir).sort()).toEqual(['.readlift-incomplete', 'report.html', 'summary']);
  await expect.poll(async () => (await app.desktop()).shown).toEqual([join(dir, 'report.html')]);

  await app.answerDialog([folder]);
  await app.invoke('jobs:download', { id: job.id });
  const { files } = JSON.parse(readFileSync(join(dir, 'READLIFT_COMPLETE.json'), 'utf8'));
  expect(files.filter(({ path }) => existsSync(join(dir, path)))).toHaveLength(files.length);

  await service.setJobStatus(job.id, 'marked_in_error');
  await button(page, 'All analyses').click();
  await button(page, job.user_provided_name).click();
  await page.getByText(`That includes the ${files.length} files saved`).waitFor();
  await look('analysis-in-error');
  const notice = join(dir, 'summary', 'plots', `MARKED_IN_ERROR_analysis_${job.id}.txt`);
  await expect.poll(() => existsSync(notice)).toBe(true);
});

test('a cancelled download names the files that it saved, and cut gzip is not taken for whole', async () => {
  const { app, page, service, storage } = await startWithStorageProxy({ pastJobs: 4 });
  const [{ id, user_provided_name: name }] = (await app.invoke('jobs:list', { offset: 0, limit: 1 })).items;
  const table = Array.from({ length: 2000 }, (_, row) => `taxon ${row}\t${row * 7}\n`).join('');
  const names = ['a.tsv', 'b.tsv', 'c.tsv'];
  await service.setJobOutputs(
    id,
    names.map((filename) => ({ filename, body: table })),
  );
  storage.fail(getting(''), 'hang');
  await openScreen(page, 'Analyses');
  await button(page, name).click();
  const folder = scratchDir();
  await app.answerDialog([folder]);
  await button(page, 'Download all').click();
  await page.getByText('Downloading: 2 of 3 files').waitFor();
  await button(page, 'Cancel').click();
  const told = await page.getByText('2 files were saved in').innerText();
  await inspect(app, 'download-cancelled', { practice: false });
  const dir = join(folder, readdirSync(folder)[0]);
  const saved = names.filter((filename) => told.includes(filename));
  expect(saved).toHaveLength(2);
  expect(readdirSync(dir).sort()).toEqual(['.readlift-incomplete', ...saved]);

  const headers = { 'content-encoding': 'gzip', 'transfer-encoding': 'identity' };
  const cut = storage.fail(getting(''), { status: 200, headers, body: gzipSync(table).subarray(0, 2000) });
  await app.answerDialog([folder]);
  await button(page, 'Download all').click();
  await page.getByText('Saved 3 files in').waitFor();
  await cut.hit;
  for (const filename of names) expect(readFileSync(join(dir, filename), 'utf8')).toHaveLength(table.length);
});

/** A TCP and a UDP port of the test's own, which note whatever reaches them. */
async function startListeners() {
  const contacts = [];
  const tcp = createServer((socket) => contacts.push('tcp') && socket.destroy()).listen(0, '127.0.0.1');
  const udp = createSocket('udp4', () => contacts.push('udp')).bind(0, '127.0.0.1');
  await Promise.all([once(tcp, 'listening'), once(udp, 'listening')]);
  onTestFinished(() => void [tcp.close(), udp.close()]);
  return { contacts, tcp: `127.0.0.1:${tcp.address().port}`, udp: `127.0.0.1:${udp.address().port}` };
}

test('a report gets no bridge, network, files, windows or downloads', async () => {
  const { contacts, tcp, udp } = await startListeners();
  const secret = join(scratchDir(), 'secret.html');
  writeFileSync(secret, '<p>Confidential</p>');
  const [web, file] = [`http://${tcp}/`, pathToFileURL(secret).href];
  const script = `<script>
    console.log('A script ran', window.readlift);
    fetch('${web}'); fetch('${file}'); new WebSocket('ws://${tcp}'); Notification.requestPermission();
    const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:${udp}' },
      { urls: 'turn:${tcp}?transport=tcp', username: 'a', credential: 'b' }] });
    peer.createDataChannel('a'); peer.setLocalDescription(); open('${web}'); location = '${web}';
  </script>`;
  const links = [
    `href="${web}" ping="${web}"`,
    `href="${file}"`,
    'href="readlift://app/"',
    `href="${web}" target="_blank"`,
    'href="data:text/plain,a" download="a.txt"',
    'href="#end"',
  ];
  const report = `<!doctype html><title>Impostor</title><meta http-equiv="refresh" content="0;url=${web}">
    <link rel="preconnect" href="${web}"><link rel="prefetch" href="${web}"><link rel="stylesheet" href="${web}">
    ${links.map((link, row) => `<a ${link} style="position:fixed;left:0;top:${row * 30}px;width:99px;height:30px">Link</a>`).join('')}
    <p id="end" style="margin-left:120px;background:url(${web})">Findings</p>${script}
    ${[web, file].map((url) => `<img src="${url}"><iframe src="${url}"></iframe><object data="${url}"></object>`).join('')}
    <iframe srcdoc="${script}"></iframe>`;

  const { app, page, service } = await startSignedIn({ pastJobs: 4 });
  const [{ id, user_provided_name: name }] = (await app.invoke('jobs:list', { offset: 0, limit: 1 })).items;
  await service.setJobOutputs(id, [
    { filename: 'report.html', body: report },
    {
      filename: 'plot.svg',
      body: `<svg xmlns="http://www.w3.org/2000/svg">${script}<image href="${web}"/><text y="20">Findings</text></svg>`,
    },
    { filename: 'plot.png', body: PNG },
    { filename: 'notes.json', body: '{"note": "<b>bold</b>"}' },
  ]);
  await app.inMain(({ app: electron }) => {
    globalThis.events = [];
    electron.on('web-contents-created', (_, contents) => {
      globalThis.shown = contents;
      globalThis.events.push('opened');
      contents.on(
        'console-message',
        (_event, _level, text) => /^A script/.test(text) && globalThis.events.push(text),
      );
      contents.on('did-navigate', (_event, url) => globalThis.events.push(new URL(url).host));
      contents.session.on('will-download', () => globalThis.events.push('download'));
    });
  });
  await openScreen(page, 'Analyses');
  await button(page, name).click();

  const count = (words) =>
    app.inMain(
      (_, text) =>
        new Promise((resolve) => {
          globalThis.shown.once('found-in-page', (_event, { matches }) => resolve(matches));
          globalThis.shown.findInPage(text, { findNext: true });
          setTimeout(resolve, 1000, null);
        }),
      words,
    );
  for (const filename of ['report.html', 'plot.svg']) {
    await button(page, `Preview ${filename}`).click();
    await page.getByText('its scripts do not run').waitFor();
    await expect.poll(() => count('Findings')).toBe(1);
    await expect.poll(() => count('Confidential')).toBe(0);
    if (filename === 'report.html') {
      const clickLinks = () =>
        app.inMain((_, rows) => {
          for (let row = 0; row < rows; row++)
            for (const type of ['mouseDown', 'mouseUp'])
              globalThis.shown.sendInputEvent({
                type,
                x: 20,
                y: row * 30 + 15,
                button: 'left',
                clickCount: 1,
              });
        }, links.length);
      // The last link stays within the report, and shows that the clicks arrived. Until the first paint none do.
      await expect
        .poll(() => clickLinks().then(() => app.inMain(() => globalThis.shown.getURL())))
        .toMatch(/#end$/);
    }
    expect(
      await app.inMain(({ BrowserWindow }) => ({
        title: BrowserWindow.fromWebContents(globalThis.shown).getTitle(),
        isPersistent: globalThis.shown.session.isPersistent(),
        events: globalThis.events.splice(0),
      })),
    ).toEqual({ title: `${filename} · ${name}`, isPersistent: false, events: ['opened', 'preview'] });
    await app.inMain(() => globalThis.shown.sendInputEvent({ type: 'keyDown', keyCode: 'Escape' }));
    await expect.poll(() => app.inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows().length)).toBe(1);
    await button(page, 'Close').click();
  }

  await button(page, 'Preview plot.png').click();
  const image = page.getByRole('img', { name: 'plot.png' });
  await expect.poll(() => image.evaluate((element) => element.naturalWidth)).toBe(PNG.readUInt32BE(16));
  await button(page, 'Close').click();
  await button(page, 'Preview notes.json').click();
  await page.getByText('{"note": "<b>bold</b>"}').waitFor();
  expect(contacts).toEqual([]);
  expect(app.pageErrors).toEqual([]);
});
