import { parse } from 'csv-parse/sync';
import { DomUtils, parseDocument } from 'htmlparser2';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { LocalNames, safeInFileNames } from '../../../src/main/jobs/local-names';
import { nameMarkup } from '../../../src/main/jobs/named/markup';
import { writeNamedCopy } from '../../../src/main/jobs/named/rewrite';
import { nameCsv, nameTsv } from '../../../src/main/jobs/named/table';
import { Codebook } from '../../../src/shared/codebook';
import { unguard } from '../../../src/shared/csv';
import { scratchDir } from '../../support/scratch';

const CODE = 'S0123456789ABC';
const OTHER = 'SZZZZZZZZZZZZZ';
const NAMES = [
  'Ward 5',
  'Émile-Ж 😀',
  "O\"Brien, Pat; 'x'",
  '"open',
  '=HYPERLINK("x")',
  '-1',
  'two\tcells\r\nand lines',
  '</script><img src=x onerror=alert(1)><!--',
  '$& `${1}` \\',
  OTHER,
];

async function copyOf(filename: string, body: string | Buffer, name: string): Promise<Buffer> {
  const dir = scratchDir();
  const codes = [
    { code: CODE, name },
    { code: OTHER, name: 'B' },
  ];
  writeFileSync(join(dir, 'in'), body);
  const books = { inText: new Codebook(codes), inFileNames: new Codebook(safeInFileNames(codes)) };
  await writeNamedCopy(
    { filename, path: join(dir, 'in') },
    join(dir, 'out'),
    books,
    new AbortController().signal,
  );
  return readFileSync(join(dir, 'out'));
}

test.each(NAMES)('the name %j stays text, and in its place, in every format', async (name) => {
  const text = async (filename: string, body: string) => (await copyOf(filename, body, name)).toString();
  const onOneLine = name.replace(/[\t\r\n]/g, ' ');

  for (const delimiter of [',', ';']) {
    const csv = `\uFEFF${CODE}|n\r\n"${CODE}"|-1\r\n"a ""b""\n${CODE}"|${CODE}_R1`.replaceAll('|', delimiter);
    const rows = parse(await text('a.CSV', csv), { bom: true, delimiter });
    expect(rows.map((row) => row.map(unguard))).toEqual([
      [name, 'n'],
      [name, '-1'],
      [`a "b"\n${name}`, `${name}_R1`],
    ]);
    expect(rows.map(([first]) => first).join('|')).not.toMatch(/(^|\|)[=+@-]/);
  }

  const tsv = (await text('a.tsv', `${CODE}\t-1\n"${CODE}"\tx\n`))
    .split('\n')
    .map((line) => line.split('\t'));
  expect(tsv.map((row) => row.length)).toEqual([2, 2, 1]);
  expect(tsv[0]).toEqual([/^[="-]/.test(name) ? `'${onOneLine}` : onOneLine, '-1']);
  expect(unguard(parse(tsv[1][0])[0][0])).toBe(onOneLine);

  const json = await text('a.json', `{"${CODE}":["${CODE.toLowerCase()}_R1"],"n":12345678901234567890}`);
  expect(JSON.parse(json)[name]).toEqual([`${name}_R1`]);
  expect(json).toContain('12345678901234567890');

  const page = parseDocument(
    await text(
      'a.html',
      `<title>${CODE}</title><p title=${CODE} onclick="seen.push('${CODE}')">${CODE}</p><!-- ${CODE} -->
       <script>seen.push("${CODE}", '${CODE}', \`${CODE}\`)</script><script type="application/json">"${CODE}"</script>`,
    ),
  );
  const elements = DomUtils.findAll(() => true, page.children);
  expect(elements.map((element) => element.name)).toEqual(['title', 'p', 'script', 'script']);
  const [title, paragraph, script, data] = elements.map((element) => DomUtils.textContent(element));
  const seen = [];
  runInNewContext(`${script};${elements[1].attribs.onclick}`, { seen });
  expect([title, paragraph, elements[1].attribs.title]).toEqual(Array(3).fill(onOneLine));
  expect([...seen, JSON.parse(data)]).toEqual(Array(5).fill(name));
});

test('a link to another output leads to its copy, and no name enters an address that leads out', async () => {
  const outward = `<img src="//x.test/${CODE}"><a href="https://x.test/?q=a ${CODE}"></a><script>f("https:\\/\\/x.test\\/${CODE}")</script>`;
  const page = await copyOf('a.html', `<a href="samples/${CODE}/a.tsv"></a>${outward}`, 'a/b #1');
  expect(page.toString()).toBe(`<a href="samples/a_b%20%231/a.tsv"></a>${outward}`);
});

test('other bytes are kept, a binary is only copied, and gzip is looked into', async () => {
  const latin1 = Buffer.from(`caf\xe9\t${CODE}\r\n`, 'latin1');
  const named = Buffer.from('caf\xe9\tP1\r\n', 'latin1');
  expect(await copyOf('a.tsv', latin1, 'P1')).toEqual(named);
  expect(gunzipSync(await copyOf('a.tsv.gz', gzipSync(latin1), 'P1'))).toEqual(named);
  for (const filename of ['a.pdf', 'not-gzip.tsv.gz'])
    expect(await copyOf(filename, latin1, 'P1')).toEqual(latin1);
});

test('it makes no difference where the stream is cut', async () => {
  const book = new Codebook([{ code: CODE, name: '=a,"b' }]);
  const html = `<p class="a b" id=${CODE}>${CODE} <a href="x y/${CODE}">é</a><script a="b">"</scr" <${CODE}</script >${CODE}`;
  const table = `a,b\n"x""\n${CODE}",${CODE}\t${CODE}`;
  for (const [rewrite, text] of [
    [nameMarkup, html],
    [nameCsv, table],
    [nameTsv, table],
  ] as const) {
    const run = async (...chunks: string[]) => {
      let named = '';
      for await (const piece of rewrite(chunks, book, book)) named += piece;
      return named;
    };
    const whole = await run(text);
    expect(whole).not.toContain(CODE);
    expect(await run(...text.split(''))).toBe(whole);
    for (let at = 1; at < text.length; at++) expect(await run(text.slice(0, at), text.slice(at))).toBe(whole);
  }
});

test('no name leads out of the folder, and no two samples share a folder or a file', () => {
  const names = ['../../x', 'a/b', 'a:b', 'P1', 'p1', 'CON', '..', 'summary', 'x.', 'x_'];
  const codes = names.map((name, index) => ({ code: `S${String(index).repeat(13)}`, name }));
  const book = new Codebook(safeInFileNames(codes));
  const filenames = ['summary.tsv', ...codes.flatMap(({ code }) => [`${code}/r.tsv`, `${code}.tsv`])];
  const local = new LocalNames(filenames, (filename) => book.putBack(filename));
  const places = filenames.map((filename) => local.of(filename));
  const paths = places.map(({ folders, file }) => [...folders, file].join('/'));
  expect(new Set(paths.map((path) => path.toLowerCase())).size).toBe(filenames.length);
  expect(new Set(places.flatMap(({ folders }) => folders.map((name) => name.toLowerCase()))).size).toBe(
    names.length,
  );
  expect(paths).toEqual(
    expect.arrayContaining(['summary.tsv', 'summary (2).tsv', '_CON/r.tsv', '_.._x/r.tsv']),
  );
  expect(paths[0]).toBe('summary.tsv');
});
