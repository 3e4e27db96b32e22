/** Gives the samples of a draft what a sheet says about them. */
import { basename } from 'node:path';
import type { Draft } from '../../../shared/draft';
import { type DraftSample, type MissingSample, isControl, roleOf } from '../../../shared/draft-sample';
import { firstFew } from '../../../shared/format';
import { errorProblem, type Problem, warningProblem } from '../../../shared/problem';
import type { Sheet, SheetRow } from '../../../shared/sheet';
import { groupBy } from '../../support/collections';
import { isSamePath, liesWithin } from '../../support/paths';
import { barcodeKey } from './barcodes';
import { obeyFileColumns } from './file-columns';
import { rowsForRun } from './flow-cells';
import { labelOf, type Matching, matchRows } from './match';
import { abridged, atRow, atRows, NAMED_IN_A_MESSAGE, quoted, rowError } from './messages';
import { namesSample } from './sheet';
import { NOT_IN_SHEET, takeRow } from './take-row';

export const MATCHES_NOTHING = 'sheet-matches-nothing';
const ROW_WITHOUT_READS = 'row-without-reads';
const CONTROL_WITHOUT_READS = 'control-without-reads';

/** How a sheet fits one draft, whose files it may have regrouped. `rows` are those for its run that name a sample. */
interface Fit extends Matching {
  draft: Draft;
  rows: SheetRow[];
  isOwn: boolean;
  isForRun: boolean;
}

export function applySheet(given: Draft, sheet: Sheet): Draft {
  const fit = fitOf(given, sheet);
  const { draft, rows, matches, found, isOwn, isForRun, problems } = fit;
  refuseContestedRows(fit, sheet);
  const elsewhere = new Set(sheet.shared?.withReads);
  const matchesHere = rows.some((row) => found.has(row));
  const matchesAny = matchesHere || elsewhere.size > 0;
  const namesSamples = sheet.kind !== 'minknow' || sheet.rows.length === 0 || sheet.rows.some(namesSample);
  const decides = namesSamples && isForRun && matchesAny;

  if (namesSamples && isForRun && !matchesHere) {
    const problem = isOwn || matchesAny ? warningProblem : errorProblem;
    problems.push(problem(MATCHES_NOTHING, matchesNothing(sheet, fit), sheet.path));
  }
  if (decides && matchesHere && (sheet.kind !== 'illumina' || rows.some(({ files }) => files)))
    problems.push(...unnamedSamples(sheet, fit));
  const withoutReads =
    draft.isPartOfRun || (!matchesHere && matchesAny)
      ? []
      : rows.filter((row) => !found.has(row) && !elsewhere.has(row.row));
  if (matchesHere) problems.push(...noReads(sheet, withoutReads));

  const samples = draft.samples.map((sample) => {
    const match = matches.get(sample);
    if (match) return takeRow(sample, match, sheet);
    return decides && !found.has(sample) ? leaveOutBarcode(sample, sheet) : sample;
  });
  const report = {
    path: sheet.path,
    namesSamples,
    listed: draft.samples.filter((sample) => found.has(sample)).map(({ id }) => id),
    problems: [...sheet.problems, ...abridged(problems)],
    ...(matchesHere && withoutReads.length > 0 && { rowsWithoutReads: withoutReads.length }),
  };
  return {
    ...draft,
    samples: forgetMovedNames(samples, fit),
    missing: [...draft.missing, ...withoutReads.map((row) => missingOf(row, sheet))],
    listed: [...draft.listed, ...report.listed],
    sheets: [...draft.sheets, report],
  };
}

/** For a sheet given for several runs: records which rows have reads in any run, and which fit more than one. */
export function sharedAmong(drafts: readonly Draft[], sheet: Sheet): Sheet {
  if (drafts.length < 2) return sheet;
  const fits = drafts.map((draft) => fitOf(draft, sheet));
  const claims = fits.flatMap((fit) =>
    [...new Set(claimsOf(fit).map(({ row }) => row.row))].map((row) => ({ row, run: fit.draft.defaultName })),
  );
  const contested = [...groupBy(claims, ({ row }) => row)]
    .filter(([, rivals]) => rivals.length > 1)
    .map(([row, rivals]) => ({ row, runs: rivals.map(({ run }) => run) }));
  const withReads = sheet.rows
    .filter((row) => fits.some(({ found }) => found.has(row)))
    .map(({ row }) => row);
  return { ...sheet, shared: { withReads, contested, runs: drafts.map(({ defaultName }) => defaultName) } };
}

function fitOf(draft: Draft, sheet: Sheet): Fit {
  const folders = draft.run ? [draft.run.folder] : draft.roots;
  const isOwn =
    sheet.kind === 'illumina' &&
    folders.some((folder) => !isSamePath(folder, sheet.path) && liesWithin(folder, sheet.path));
  const forRun = rowsForRun(sheet, draft.run);
  if (!Array.isArray(forRun)) {
    return {
      draft,
      isOwn,
      isForRun: false,
      rows: [],
      matches: new Map(),
      found: new Set(),
      problems: [forRun],
    };
  }
  const rows = forRun.filter(namesSample);
  const { samples, ...byFiles } = obeyFileColumns(draft, sheet, rows);
  const byName = matchRows(
    sheet,
    rows.filter(({ files }) => !files),
    samples.filter((sample) => !byFiles.found.has(sample)),
    isOwn,
  );
  const fit = {
    draft: { ...draft, samples },
    isOwn,
    isForRun: true,
    rows,
    matches: new Map([...byFiles.matches, ...byName.matches]),
    found: new Set([...byFiles.found, ...byName.found]),
    problems: [...byFiles.problems, ...byName.problems],
  };
  for (const row of forRun.filter((other) => !namesSample(other))) fitWholeFlowCell(fit, row, sheet);
  return fit;
}

/** A row with no barcode describes the one sample of a run that has no barcodes. */
function fitWholeFlowCell({ draft, matches, problems }: Fit, row: SheetRow, { path }: Sheet): void {
  const [sample, second] = draft.samples;
  const facts = [
    row.negativeControl,
    row.sampleType,
    row.moleculeType,
    row.lab,
    ...Object.keys(row.metadata),
  ];
  if (sample && !second && !matches.has(sample)) matches.set(sample, { row, byBarcode: false });
  else if (second && facts.some((fact) => fact !== null)) {
    const text =
      'it is not used, because it names no barcode and the run has several samples. Add a "barcode" column.';
    problems.push(warningProblem('sheet-no-sample', atRow(path, row.row, text), path));
  }
}

/**
 * The matches that may hold in one run only, such as those by barcode: every run has a barcode01, and each is
 * another specimen.
 */
function claimsOf({ matches }: Fit): { row: SheetRow; sample: DraftSample }[] {
  return [...matches].flatMap(([sample, { row, byBarcode, byFiles }]) =>
    byBarcode || byFiles || namesItsBarcode(row, sample) || tellsOfSpecimen(row, sample)
      ? [{ row, sample }]
      : [],
  );
}

function refuseContestedRows(fit: Fit, { path, shared }: Sheet): void {
  const contested = new Map(shared?.contested.map(({ row, runs }) => [row, runs]));
  for (const { row, sample } of claimsOf(fit)) {
    const runs = contested.get(row.row);
    if (!runs) continue;
    const text = `${labelOf(row)} fits several runs (${runs.map(quoted).join(', ')}). Tell them apart in a "Flow cell" column, or drop one run at a time.`;
    fit.matches.delete(sample);
    fit.problems.push(rowError('sheet-several-runs', path, row.row, text));
  }
}

/**
 * Whether the row gives a specimen an alias or metadata. One that only sets options, or is for a control, can
 * apply to several runs.
 */
function tellsOfSpecimen(row: SheetRow, sample: DraftSample): boolean {
  const { negativeControl, positiveControl = sample.positiveControl } = row;
  const described = {
    ...sample,
    negativeControl: negativeControl ?? sample.negativeControl,
    positiveControl,
  };
  return (row.alias !== null || Object.keys(row.metadata).length > 0) && !isControl(described);
}

function namesItsBarcode({ name }: SheetRow, { barcode }: DraftSample): boolean {
  return name !== null && barcode !== null && barcodeKey(name) === barcodeKey(barcode);
}

function leaveOutBarcode(sample: DraftSample, { path }: Sheet): DraftSample {
  if (sample.barcode === null || sample.exclusion !== null) return sample;
  return {
    ...sample,
    exclusion: { code: NOT_IN_SHEET, reason: `${basename(path)} does not name this barcode.` },
  };
}

/** When the sheet gives a name to one barcode, any other barcode that had it from the instrument loses it. */
function forgetMovedNames(samples: DraftSample[], { draft, matches }: Fit): DraftSample[] {
  const owners = new Map<string | null, number>();
  draft.samples.forEach((sample, at) => {
    const match = matches.get(sample);
    if (match?.byBarcode) owners.set(match.row.alias ?? match.row.name, at);
  });
  return samples.map((sample, at) => {
    if (sample.barcode === null) return sample;
    const isKept = (name: string) => name === sample.barcode || (owners.get(name) ?? at) === at;
    const name = isKept(sample.name) || sample.exclusion === null ? sample.name : sample.barcode;
    return { ...sample, name, knownAs: sample.knownAs.filter(isKept) };
  });
}

export function isRowWithoutReads({ code }: Problem): boolean {
  return code === ROW_WITHOUT_READS || code === CONTROL_WITHOUT_READS;
}

function missingOf(row: SheetRow, { path }: Sheet): MissingSample {
  const { barcode, negativeControl, positiveControl, metadata } = row;
  const name = row.alias ?? row.name ?? barcode ?? '';
  return {
    id: `row ${barcode ?? row.id ?? name}`,
    name,
    barcode,
    negativeControl,
    positiveControl,
    metadata,
    sheet: { path, row: row.row },
  };
}

/** One warning for each role. */
function noReads({ path }: Sheet, rows: SheetRow[]): Problem[] {
  const byRole = groupBy(rows, (row) => roleOf({ ...row, name: row.alias ?? row.name ?? '' }));
  return [...byRole].map(([role, alike]) => {
    const labels = firstFew(alike.map(labelOf), NAMED_IN_A_MESSAGE);
    const [s, has, itIs, it] =
      alike.length > 1 ? ['s', 'have', 'they are', 'them'] : ['', 'has', 'it is', 'it'];
    const text =
      role === 'sample'
        ? `${labels} ${has} no reads, so ${itIs} not sent. If there should be some, check the row${s}.`
        : `the ${role.replace('-', ' ')}${s} ${labels} ${has} no reads, so the analysis goes ahead without ${it}.`;
    const code = role === 'sample' ? ROW_WITHOUT_READS : CONTROL_WITHOUT_READS;
    return warningProblem(code, atRows(path, alike, text), path);
  });
}

function unnamedSamples({ path }: Sheet, { draft, found }: Fit): Problem[] {
  const names = draft.samples
    .filter((sample) => sample.barcode === null && sample.exclusion === null && !found.has(sample))
    .map(({ name }) => quoted(name));
  if (names.length === 0) return [];
  const [is, it] = names.length > 1 ? ['are', 'them'] : ['is', 'it'];
  const message = `${basename(path)} does not name ${firstFew(names, NAMED_IN_A_MESSAGE)}, which ${is} sent all the same. Add ${it} to the sheet, or exclude ${it}.`;
  return [warningProblem('sample-not-in-sheet', message, path)];
}

function matchesNothing(
  { path }: Sheet,
  {
    rows: [row],
    draft: {
      samples: [sample],
    },
  }: Fit,
): string {
  if (!row) return `${basename(path)} lists no samples. Fill it in, or choose another sheet.`;
  const reads = sample ? `the reads have names such as ${quoted(sample.name)}` : 'there are no reads';
  return `${basename(path)} matches no sample here: row ${String(row.row)} names ${labelOf(row)}, but ${reads}. Check that it is this run's sheet.`;
}
