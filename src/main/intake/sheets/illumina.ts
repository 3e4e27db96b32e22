/** Illumina's SampleSheet.csv, versions 1 and 2. */
import type { Sheet } from '../../../shared/sheet';
import { keyOf } from '../../../shared/sheet-mapping';
import { hasHeading } from './columns';
import { filledCells, type Line } from './grid';
import { rowError } from './messages';
import { type Reading, readRows } from './rows';
import { blankSheet } from './sheet';
import type { Vocabulary } from './vocabulary';

const SAMPLE_SECTIONS = ['bclconvertdata', 'data'];

export function readIllumina(path: string, lines: Line[], vocabulary: Vocabulary): Reading | null {
  const sections = sectionsOf(lines);
  const candidates = [...SAMPLE_SECTIONS, ...[...sections.keys()].filter((name) => name.endsWith('data'))];
  const data = candidates.map((name) => sections.get(name) ?? []).find((section) => section.length > 0) ?? [];
  const at = data.findIndex((line) => hasHeading(line, ['sampleid', 'samplename']));
  const header = data[at];
  if (!header && !(sections.has('header') && (sections.has('reads') || data.length > 0))) return null;

  const settings = settingsOf(sections.get('header'));
  const sheet: Sheet = {
    ...blankSheet(path, 'illumina'),
    runName: settings.get('runname') ?? settings.get('experimentname') ?? null,
    paired: isPaired(sections.get('reads')),
  };
  if (!header) {
    const text = 'the samples have no column headed "Sample_ID". Add that heading.';
    const problems = data.slice(0, 1).map(({ row }) => rowError('sheet-no-sample', path, row, text));
    return { sheet: { ...sheet, problems }, columns: [], lines: [], words: [] };
  }
  const reading = readRows(sheet, header, data.slice(at + 1), vocabulary);
  const projects = cloudProjects(sections.get('clouddata'));
  const rows = reading.sheet.rows.map((row) => ({
    ...row,
    project: row.project ?? projects.get(row.id ?? '') ?? null,
  }));
  return { ...reading, sheet: { ...reading.sheet, rows } };
}

function sectionsOf(lines: Line[]): Map<string, Line[]> {
  const sections = new Map<string, Line[]>();
  let current: Line[] = [];
  for (const line of lines) {
    const [first = '', ...rest] = filledCells(line);
    if (/^\[[\w -]+\][,;]*$/.test(first) && rest.length === 0) {
      current = sections.get(keyOf(first)) ?? [];
      sections.set(keyOf(first), current);
    } else current.push(line);
  }
  return sections;
}

function settingsOf(lines: Line[] = []): Map<string, string | undefined> {
  return new Map(lines.map(filledCells).map(([key = '', value]) => [keyOf(key), value]));
}

function isPaired(lines: Line[] = []): boolean | null {
  const settings = settingsOf(lines);
  const cycles = settings.has('read1cycles')
    ? [settings.get('read1cycles'), settings.get('read2cycles')]
    : lines.map((line) => filledCells(line)[0]);
  const reads = cycles.filter((text) => parseInt(text ?? '', 10) > 0).length;
  return reads === 0 ? null : reads > 1;
}

function cloudProjects([header, ...body]: Line[] = []): Map<string, string> {
  const keys = header?.cells.map(keyOf) ?? [];
  return new Map(
    body.flatMap(({ cells }) => {
      const [id, project] = [cells[keys.indexOf('sampleid')], cells[keys.indexOf('projectname')]];
      return id && project ? [[id, project]] : [];
    }),
  );
}
