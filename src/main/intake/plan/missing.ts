/** Samples without reads, and the signs that a sheet has lost a specimen by a slip of the hand. */
import { basename } from 'node:path';
import type { Draft } from '../../../shared/draft';
import { included, type DraftSample, type MissingSample } from '../../../shared/draft-sample';
import { firstFew } from '../../../shared/format';
import { errorProblem, warningProblem, type Problem } from '../../../shared/problem';
import type { Sheet } from '../../../shared/sheet';
import { medianOf } from '../../../shared/yields';
import { sumOf } from '../../support/collections';
import { barcodeKey } from '../sheets/barcodes';
import { remapped } from '../sheets/interpret';
import { quoted } from '../sheets/messages';
import { NOT_IN_SHEET } from '../sheets/take-row';
import { choicesOf } from './edits';
import { foldKey } from './metadata';

export const SHEET_MISMATCH = 'sheet-mismatch';

/** With less than this share of the others' median, a sample that has no row is a stray barcode. */
const SPECIMEN_SHARE = 0.1;
const NAMED = 5;

export function withMissingChecked(draft: Draft, isChosen: (sample: DraftSample) => boolean): Draft {
  const merged = mergedApart(draft);
  const missing = stillMissing(draft);
  const problems = [...merged, ...mismatch({ ...draft, missing }, isChosen), ...blankNames(draft)];
  return { ...draft, missing, problems: [...draft.problems, ...problems] };
}

/**
 * The samples without reads, each as the last sheet named it. One whose name has since been given to reads is no
 * longer missing.
 */
function stillMissing({ samples, missing }: Draft): MissingSample[] {
  const withReads = new Set(samples.map(({ name }) => foldKey(name)));
  const told = new Set<string>();
  return missing
    .toReversed()
    .filter(({ name, barcode, sheet }) => {
      const keys = [foldKey(name), ...(barcode === null ? [] : [barcodeKey(barcode)])];
      const isNews = !keys.some((key) => told.has(key)) && !(sheet && withReads.has(foldKey(name)));
      for (const key of keys) told.add(key);
      return isNews;
    })
    .reverse();
}

function label({ name, barcode }: MissingSample | DraftSample): string {
  return barcode === null || barcode === name ? quoted(name) : `${quoted(name)} (${barcode})`;
}

/** A row with no reads beside reads with no row: barcode20 typed for barcode02, or CSF-22 for CSF-2. */
function mismatch(draft: Draft, isChosen: (sample: DraftSample) => boolean): Problem[] {
  const rows = draft.missing.filter(({ sheet }) => sheet !== null);
  const path = rows.at(-1)?.sheet?.path;
  if (path === undefined) return [];
  // A row in the instrument's own sheet does not make up for a slip in the lab's, which comes after it.
  const sheets = draft.sheets.slice(
    Math.max(
      0,
      draft.sheets.findIndex((sheet) => sheet.path === path),
    ),
  );
  const [listed, decided] = [new Set(sheets.flatMap((sheet) => sheet.listed ?? [])), choicesOf(draft)];
  const hasRow = ({ id, exclusion }: DraftSample): boolean =>
    listed.has(id) && exclusion?.code !== NOT_IN_SHEET;
  const isCounted = draft.samples.every(({ files }) => files.every(({ measure }) => measure !== undefined));
  // Until the reads are counted, their bytes stand for them.
  const amountOf = ({ files }: DraftSample): number =>
    sumOf(files, ({ measure, size }) => (isCounted ? (measure?.reads ?? 0) : size));
  const least = medianOf(draft.samples.filter(hasRow).map(amountOf)) * SPECIMEN_SHARE;
  const strangers = draft.samples.filter(
    (sample) =>
      !hasRow(sample) &&
      !decided.has(sample) &&
      amountOf(sample) >= least &&
      rows.some(({ name }) => isChosen({ ...sample, name })),
  );
  if (strangers.length === 0) return [];
  const message = `${basename(path)} lists ${firstFew(rows.map(label), NAMED)}, with no reads, and has no row for ${firstFew(strangers.map(label), NAMED)}, with reads. One may be a slip for the other: check the sheet.`;
  return [warningProblem(SHEET_MISMATCH, message, path)];
}

/** The last sheet that was applied, as the draft's mapping reads it. */
export function sheetInUse({ inputs, sheets, chosen }: Draft): Sheet | null {
  const imported = inputs.edits.flatMap((edit) => (edit.type === 'import-sheet' ? [edit.sheet] : []));
  const sheet = [...inputs.found.ownSheets, inputs.sheet, ...imported].findLast(
    (one) => one?.path === sheets.at(-1)?.path,
  );
  return sheet ? remapped(sheet, chosen) : null;
}

function blankNames(draft: Draft): Problem[] {
  const nameless = included(draft.samples).filter(({ name, barcode }) => name === barcode);
  const { path = '', hasBlankNames = false, noNames } = sheetInUse(draft) ?? {};
  const loss = `, so ${firstFew(nameless.map(label), NAMED)} would go with no specimen’s name`;
  if (hasBlankNames && nameless.length > 0)
    return [
      warningProblem(
        SHEET_MISMATCH,
        `The names in ${basename(path)} are all blank${loss}. Fill them in.`,
        path,
      ),
    ];
  if (!noNames) return [];
  const { unexplained } = noNames;
  const next =
    unexplained.length > 0
      ? `If one of ${firstFew(unexplained.map(quoted), 2 * NAMED)} does, say so with Columns… in the window or with --column 'HEADING=sample'.`
      : 'Add a "sample" column if they should have names.';
  const message = `No column of ${basename(path)} gives the samples’ names${nameless.length > 0 ? loss : ''}. ${next}`;
  // Only where the names may be in the sheet and have been missed does a watched run wait.
  const isDoubtful = unexplained.length > 0 && nameless.length > 0;
  return [warningProblem(isDoubtful ? SHEET_MISMATCH : 'sheet-no-names', message, path)];
}

/** Two barcodes were merged by hand, and the sheet in force says that they are two specimens. */
function mergedApart({ samples, missing, inputs }: Draft): Problem[] {
  if (!inputs.edits.some(({ type }) => type === 'merge')) return [];
  return missing.flatMap((row) => {
    const host = samples.find(({ knownAs }) => row.barcode !== null && knownAs.includes(row.barcode));
    if (!host || host.exclusion || foldKey(host.name) === foldKey(row.name)) return [];
    const message = `The reads of ${label(row)} were merged into ${label(host)}, but the sheet names them apart. Undo the merge, or correct the sheet.`;
    return [errorProblem('merged-apart', message, host.files[0]?.path ?? null)];
  });
}
