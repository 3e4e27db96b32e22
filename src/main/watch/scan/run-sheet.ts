/** Finds a run's own sheet. A wrong one would send its reads under other patients' names, so doubt is a wait. */
import { basename, join, parse } from 'node:path';
import type { Found } from '../../../shared/inputs';
import { isSheetPath } from '../../intake/sheets/sheet';
import { snapshot } from '../../reads/snapshot';
import type { SheetVersion } from '../../submissions/status';
import { Failure, fileCause } from '../../support/errors';
import { unlessGone } from '../../support/files';
import { isHidden } from '../../support/system-names';
import { readdir } from '../../support/shares/disk';
import type { Folder } from '../folders/store';
import type { WatchTools } from '../ports';
import { keysOf } from '../runs/keys';
import type { WatchedRun } from '../runs/run';

/** `passedOver` says why a sheet that seems to fit was not taken. */
type SheetSearch = { sheet: SheetVersion | null; passedOver?: string | undefined };

/** Words that mark a repeat when they follow a run's name, as in "Ward7 rerun" or "Ward7 b". */
const REPEAT = /^(re ?(peat|run|do|test|seq)\w*|rep\d*|rpt) |^(\d{1,2}|[b-d]) $/;

/** The sheet attached by hand, else the one in the sheets folder. */
export async function sheetFor(
  tools: WatchTools,
  { config: { sheetsDir } }: Folder,
  run: WatchedRun,
  parts: readonly Found[],
): Promise<SheetSearch> {
  const { sheet: attached } = run.requests;
  // One that cannot be read is reported when it is applied.
  if (attached !== null)
    return { sheet: await versionOf(attached).catch(() => ({ path: attached, fingerprint: '' })) };
  const [first] = parts;
  if (sheetsDir === null || !first) return { sheet: null };

  const unique = [basename(run.path), first.run?.flowCell].map(wordsOf).filter(isClue);
  const names = [first.defaultName, first.run?.name].map(wordsOf).filter(isClue);
  const longerNames = tools.runs
    .otherNames(run)
    .map(wordsOf)
    .filter((other) => names.some((name) => other.includes(name)) && !names.includes(other));
  const keys = keysOf(parts);
  const fitting = new Map<SheetVersion, string[]>();
  let passedOver: string | undefined;
  for (const path of await sheetsIn(sheetsDir)) {
    const words = wordsOf(parse(path).name);
    const clues = [...unique, ...names].filter((clue) => words.includes(clue));
    const sheet = clues.length > 0 ? await unlessGone(versionOf(path)) : null;
    if (!sheet) continue;
    const isOnlyByName = clues.every((clue) => names.includes(clue));
    const isOfAnother =
      longerNames.some((other) => words.includes(other)) ||
      clues.every((clue) => REPEAT.test(words.slice(words.indexOf(clue) + clue.length)));
    // One sheet may name several flow cells, but a washed flow cell or a name that is used again gets a new one.
    const user = tools.runs
      .withSheet(run, sheet)
      .filter(({ record }) => !keys.includes(record.key ?? ''))
      .find((other) => isOnlyByName || clues.every((clue) => cluesOf(other).includes(clue)));
    if (isOnlyByName && isOfAnother) passedOver = `${basename(path)} seems to be for another run.`;
    else if (user)
      passedOver = `${basename(path)} was used for ${user.record.name}, and has not changed since.`;
    else fitting.set(sheet, clues);
  }
  return { sheet: bestOf(fitting, sheetsDir), passedOver };
}

/** The sheet that has every clue that any other has, and more. */
function bestOf(fitting: ReadonlyMap<SheetVersion, string[]>, dir: string): SheetVersion | null {
  const found = new Set([...fitting.values()].flat());
  const best = [...fitting].filter(([, clues]) => new Set(clues).size === found.size);
  if (fitting.size === 0 || best.length === 1) return best[0]?.[0] ?? null;
  const names = (best.length > 1 ? best : [...fitting]).map(([{ path }]) => basename(path));
  throw new Failure(
    'several-sheets',
    `Several sheets in ${dir} fit this run: ${names.join(', ')}. Remove all but one, or attach the right one.`,
  );
}

async function sheetsIn(dir: string): Promise<string[]> {
  const names = await readdir(dir).catch((error: unknown) => {
    throw new Failure(
      'sheets-unreadable',
      `The sheets folder ${dir} cannot be read because ${fileCause(error)}. Connect it, or attach the sheet by hand.`,
    );
  });
  return names
    .filter((name) => isSheetPath(name) && !isHidden(name) && !name.startsWith('~$'))
    .sort()
    .map((name) => join(dir, name));
}

async function versionOf(path: string): Promise<SheetVersion> {
  return { path, fingerprint: (await snapshot(path)).fingerprint };
}

function cluesOf({ path, record: { facts } }: WatchedRun): string[] {
  return [basename(path), facts?.flowCell, facts?.name].map(wordsOf);
}

/** Words between single spaces, so that "run1" is not found in "run10". */
function wordsOf(text: string | null | undefined): string {
  return ` ${(text ?? '')
    .normalize()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()} `;
}

const isClue = (words: string): boolean => words.trim() !== '';
