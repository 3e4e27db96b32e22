/** A row that names its files gets just those, whatever the files are called. */
import { basename } from 'node:path';
import type { Draft } from '../../../shared/draft';
import type { DraftFile, DraftSample } from '../../../shared/draft-sample';
import { firstFew } from '../../../shared/format';
import { type Problem, warningProblem } from '../../../shared/problem';
import type { Sheet, SheetRow } from '../../../shared/sheet';
import { barcodeKey } from './barcodes';
import { pathFinder } from './listed-paths';
import { labelOf, type Matching, normalised } from './match';
import { atRows, NAMED_IN_A_MESSAGE, quoted, rowError } from './messages';
import { NOT_IN_SHEET } from './take-row';

export const FILES_CONTRADICT = 'sheet-contradicts-files';

/** A file, and the sample that its name and headers put it in. */
type Held = { path: string; file: DraftFile; home: DraftSample };
type Lane = [first: Held, second?: Held];

/** `samples` are the draft's, regrouped. */
export function obeyFileColumns(
  draft: Draft,
  sheet: Sheet,
  rows: SheetRow[],
): Matching & { samples: DraftSample[] } {
  const matching: Matching = { matches: new Map(), found: new Set(), problems: [] };
  const listing = rows.filter(({ files }) => files);
  if (listing.length === 0) return { ...matching, samples: draft.samples };
  const { matches, found, problems } = matching;
  const claims = claimsOf(draft, sheet, listing, matching);
  const claimed = new Set([...claims.values()].flat(2).map((held) => held?.file));
  const hasSeconds = listing.some(({ files }) => files?.some(({ second }) => second !== null));
  const rowNames = new Set(listing.flatMap(namesOf));
  const sampleNames = new Set(draft.samples.map(({ name }) => normalised(name)));

  const made = new Map<DraftSample, DraftSample[]>();
  const taken = new Set<string>();
  const contradicted: { row: number; text: string }[] = [];
  for (const [row, lanes] of claims) {
    const held = lanes.flat().filter((one) => one !== undefined);
    const homes = [...new Set(held.map(({ home }) => home))];
    const [home] = homes;
    if (!home) continue;
    const files = lanes.flatMap((lane) => (hasSeconds ? asListed(lane) : withItsMate(lane[0], claimed)));
    const sample = regrouped(home, homes, files);
    made.set(home, [...(made.get(home) ?? []), sample]);
    for (const { path } of files) taken.add(path);
    matches.set(sample, { row, byBarcode: false, byFiles: true });
    found.add(row).add(sample);

    const isRenamed = !home.knownAs.concat(home.name).some((name) => namesOf(row).includes(normalised(name)));
    const isAnothers =
      rowNames.has(normalised(home.name)) || namesOf(row).some((name) => sampleNames.has(name));
    const isTurned = lanes.some(([first, second]) => second && first.file.mate === 2);
    const isMixed = homes.filter((one) => one.barcode !== null || one.files.length > 1).length > 1;
    if ((isRenamed && isAnothers) || isTurned || isMixed) {
      const names = firstFew(
        held.map(({ path }) => basename(path)),
        2,
      );
      contradicted.push({ row: row.row, text: `${labelOf(row)} gets ${names}` });
    }
    const stranger = homes.find(
      ({ barcode }) => barcode && row.barcode && barcodeKey(barcode) !== barcodeKey(row.barcode),
    );
    if (stranger) {
      const text = `${labelOf(row)} lists files of ${stranger.barcode ?? ''}. Correct its barcode or its files.`;
      problems.push(rowError('sheet-files-of-other-barcode', sheet.path, row.row, text));
    }
  }

  const unlisted: DraftFile[] = [];
  const samples = draft.samples.flatMap((sample) => {
    const rest = sample.files.filter(({ path }) => !taken.has(path));
    const own = made.get(sample) ?? [];
    if (rest.length === 0) return own;
    const isNameTaken = [...claims.keys()].some((row) => namesOf(row).includes(normalised(sample.name)));
    if (rest.length === sample.files.length && !isNameTaken) return [sample];
    if (!sample.exclusion) unlisted.push(...rest);
    const reason = `${basename(sheet.path)} lists other files for its samples, and not these.`;
    const left = { ...sample, files: rest, exclusion: sample.exclusion ?? { code: NOT_IN_SHEET, reason } };
    found.add(left);
    return [...own, left];
  });
  problems.push(...contradictions(sheet, contradicted, unlisted));
  return { ...matching, samples };
}

function namesOf({ name, id, alias }: SheetRow): string[] {
  return [name, id, alias].filter((text) => text !== null).map(normalised);
}

/** The lanes of each row whose files are all here, and are no other row's. */
function claimsOf(draft: Draft, sheet: Sheet, rows: SheetRow[], matching: Matching): Map<SheetRow, Lane[]> {
  const pathsOf = ({ files = [] }: SheetRow): string[] =>
    files.flatMap(({ first, second }) => (second === null ? [first] : [first, second]));
  const cells = rows.flatMap(pathsOf);
  const held = draft.samples.flatMap((home) => home.files.map((file) => ({ path: file.path, file, home })));
  const find = pathFinder(sheet.path, cells, held);
  const findLeftOut = pathFinder(sheet.path, cells, draft.leftOut);
  const owners = new Map<Held, SheetRow>();

  const faultOf = (row: SheetRow, cell: string): [code: string, text: string] | null => {
    const [file, namesake] = find(cell);
    const [leftOut] = findLeftOut(cell);
    if (namesake)
      return [
        'sheet-ambiguous-file',
        `${quoted(cell)} fits both ${file?.path ?? ''} and ${namesake.path}. Write its folder too.`,
      ];
    if (!file && leftOut?.code === 'no-reads') return null;
    if (!file) {
      const cause = leftOut ? `is left out. ${leftOut.reason}` : 'is not among the reads.';
      return [
        'sheet-file-missing',
        `${quoted(cell)}, listed for ${labelOf(row)}, ${cause} Add the file, or correct the row.`,
      ];
    }
    const owner = owners.get(file);
    owners.set(file, row);
    return owner
      ? [
          'sheet-repeated-file',
          `${quoted(cell)} is also listed on row ${String(owner.row)}. List each file once.`,
        ]
      : null;
  };
  const hasOtherFiles = (row: SheetRow): boolean =>
    draft.samples.some(({ name, barcode }) =>
      row.barcode !== null && barcode !== null
        ? barcodeKey(barcode) === barcodeKey(row.barcode)
        : namesOf(row).includes(normalised(name)),
    );

  const claims = new Map<SheetRow, Lane[]>();
  for (const row of rows) {
    const isHere = pathsOf(row).some((cell) => find(cell).length > 0);
    if (!isHere && !hasOtherFiles(row)) continue;
    const [fault] = pathsOf(row)
      .map((cell) => faultOf(row, cell))
      .filter((one) => one !== null);
    if (fault) {
      matching.problems.push(rowError(fault[0], sheet.path, row.row, fault[1]));
      for (const item of [
        row,
        ...pathsOf(row)
          .flatMap(find)
          .map(({ home }) => home),
      ])
        matching.found.add(item);
    } else if (isHere) {
      const lanes = (row.files ?? []).flatMap(({ first, second }): Lane[] => {
        const [one, other] = [...find(first), ...(second === null ? [] : find(second))];
        return one ? [other ? [one, other] : [one]] : [];
      });
      claims.set(row, lanes);
    }
  }
  return claims;
}

function asListed([first, second]: Lane): DraftFile[] {
  const isPair = second && first.file.unit === second.file.unit;
  const isAlone =
    !second && first.home.files.every((file) => file === first.file || file.unit !== first.file.unit);
  if (isAlone) return [first.file];
  const unit = isPair ? first.file.unit : `${first.file.unit}#${basename(first.path)}`;
  if (!second) return [{ ...first.file, mate: null, unit }];
  return [
    { ...first.file, mate: 1, unit },
    { ...second.file, mate: 2, unit },
  ];
}

/** A sheet with one column of files names a pair by either mate. */
function withItsMate({ file, home }: Held, claimed: ReadonlySet<DraftFile | undefined>): DraftFile[] {
  return home.files.filter((other) => other === file || (other.unit === file.unit && !claimed.has(other)));
}

/**
 * A sample made of the listed `files`. It is `home` itself if nothing changes, which keeps its id and its
 * order of sending.
 */
function regrouped(home: DraftSample, homes: DraftSample[], files: DraftFile[]): DraftSample {
  const placeOf = ({ path, mate, unit }: DraftFile): string => JSON.stringify([path, mate, unit]);
  const places = new Set(files.map(placeOf));
  if (files.length === home.files.length && home.files.every((file) => places.has(placeOf(file))))
    return home;
  const barcode = homes.every((other) => other.barcode === home.barcode) ? home.barcode : null;
  const id = `${home.id}//${basename(files[0]?.path ?? '')}`;
  // Two files that were taken for mates may be listed on different rows. Each is then single-end.
  const alone = (file: DraftFile): boolean =>
    home.files.some((mate) => mate.unit === file.unit && !files.some(({ path }) => path === mate.path));
  return {
    ...home,
    id,
    barcode,
    files: files.map((file) =>
      alone(file) ? { ...file, mate: null, unit: `${file.unit}#${basename(file.path)}` } : file,
    ),
  };
}

function contradictions(
  { path }: Sheet,
  rows: { row: number; text: string }[],
  unlisted: DraftFile[],
): Problem[] {
  const few = (texts: string[]): string => firstFew(texts, NAMED_IN_A_MESSAGE);
  const against = `the file columns contradict the files’ names: ${few(rows.map(({ text }) => text))}. The sheet is obeyed, so check that it is right.`;
  const without = `${basename(path)} does not list ${few(unlisted.map((file) => basename(file.path)))}, though by name they belong to its samples. They are left out: list them if they should go.`;
  return [
    ...(rows.length > 0 ? [atRows(path, rows, against)] : []),
    ...(unlisted.length > 0 ? [without] : []),
  ].map((message) => warningProblem(FILES_CONTRADICT, message, path));
}
