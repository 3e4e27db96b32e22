/** What a run that looks finished may still lack. */
import { basename } from 'node:path';
import type { Draft } from '../../../shared/draft';
import { plural } from '../../../shared/format';
import { errorsIn, type Problem } from '../../../shared/problem';
import { DAMAGED_LIST } from '../../intake/find/find';
import { reviewDraft } from '../../intake/plan/review';
import { MISSING_LANE } from '../../intake/plan/sample-problems';
import { isRowWithoutReads, MATCHES_NOTHING } from '../../intake/sheets/apply-sheet';
import { sumOf } from '../../support/collections';
import { isWithin } from '../../support/paths';
import { readsIn, type Listing } from '../scan/listing';

/** `missing` holds the run until the files come. `doubts` are signs that more may come, and only delay it. */
type MissingFiles = { missing: string[]; doubts: string[] };

export function missingFilesIn(
  runPath: string,
  listing: Listing,
  drafts: readonly Draft[],
  growsInBatches: boolean,
): MissingFiles {
  const blank = readsIn(listing).filter(({ size }) => size === 0);
  const each = drafts.map((draft) => missingFrom(runPath, draft, growsInBatches));
  return {
    missing: each.flatMap(({ missing }) => missing),
    doubts: [
      ...blank.map(({ path }) => `${basename(path)} has no content yet.`),
      ...each.flatMap(({ doubts }) => doubts),
      ...drafts.flatMap(({ problems }) => messagesOf(problems, DAMAGED_LIST)),
    ],
  };
}

function missingFrom(runPath: string, draft: Draft, growsInBatches: boolean): MissingFiles {
  // Only mates and lanes can be found missing, and a review of a large run is costly.
  const hasParts = draft.samples.some(({ files }) => files.some(({ mate, lane }) => (mate ?? lane) !== null));
  const problems = hasParts ? reviewDraft(draft, null).problems : [];
  const missing = [
    ...messagesOf(errorsIn(problems), 'missing-mate'),
    ...messagesOf(draft.problems, 'unreadable'),
  ];
  // MinKNOW's marker counts its reads but not its sheet; for the others, the run's own sheet is the only promise.
  if (growsInBatches) {
    const hasAliases = draft.samples.some(({ name, barcode }) => barcode !== null && name !== barcode);
    const doubt = 'Its barcodes have names, but the sheet that says which is a control has not arrived.';
    return { missing, doubts: hasAliases && draft.sheets.length === 0 ? [doubt] : [] };
  }
  const { count, messages } = absentRows(runPath, draft);
  if (count > Math.max(1, draft.samples.length))
    missing.push(
      `${plural(count, 'sample')} of its sheet have no files, and only ${plural(draft.samples.length, 'sample')} arrived.`,
    );
  return { missing, doubts: [...(count > 0 ? messages : []), ...messagesOf(problems, MISSING_LANE)] };
}

function messagesOf(problems: readonly Problem[], wanted: string): string[] {
  return problems.filter(({ code }) => code === wanted).map(({ message }) => message);
}

/** The rows of the run's own sheet that have no reads. `count` leaves out those that an empty file accounts for. */
function absentRows(
  runPath: string,
  { sheets, leftOut, expectsMates }: Draft,
): { count: number; messages: string[] } {
  const unmet = sheets
    .filter(({ path }) => isWithin(runPath, path))
    .map(({ problems, rowsWithoutReads }) => {
      const told = problems.filter(
        (problem) => isRowWithoutReads(problem) || problem.code === MATCHES_NOTHING,
      );
      return { told, rows: told.length > 0 ? (rowsWithoutReads ?? told.length) : 0 };
    });
  const emptySamples = leftOut.filter(({ code }) => code === 'no-reads').length / (expectsMates ? 2 : 1);
  return {
    count: Math.ceil(sumOf(unmet, ({ rows }) => rows) - emptySamples),
    messages: unmet.flatMap(({ told }) => told.map(({ message }) => message)),
  };
}
