/** Reads from the disk what a drop's drafts are made of. */
import { NO_RULES, type Found, type Inputs } from '../../../shared/inputs';
import type { Sheet } from '../../../shared/sheet';
import type { Mapping } from '../../../shared/sheet-mapping';
import { speltAsOnDisk } from '../../support/files';
import { findReads, type FindOptions } from '../find/find';
import { draftOf } from '../plan/draft';
import { sharedAmong } from '../sheets/apply-sheet';
import { isUnheaded, remapped } from '../sheets/interpret';
import { notASheet } from '../sheets/messages';
import { readSheet } from '../sheets/read-sheet';

type ReadOptions = Omit<FindOptions, 'hasSheet'> & { sheet?: string | undefined; mapping?: Mapping };

/** One for each run, and one for each platform's loose files; with no rules and no edits. */
export async function readInputs(paths: readonly string[], options: ReadOptions): Promise<Inputs[]> {
  const given = options.sheet === undefined ? null : await readSheet(await speltAsOnDisk(options.sheet));
  const { mapping = {} } = options;
  if (given && isUnheaded(remapped(given, mapping))) throw notASheet(given.path);
  const { found, dropped } = await findReads(paths, { ...options, hasSheet: given !== null });
  return withSheets(
    found,
    given ? [...dropped.filter(({ path }) => path !== given.path), given] : dropped,
    mapping,
  );
}

/** Gives the sheets to each draft. All apply, but only the last is replaced when a person imports another. */
export function withSheets(all: readonly Found[], sheets: readonly Sheet[], mapping: Mapping = {}): Inputs[] {
  const { columns, values } = mapping;
  let inputs = all.map((found): Inputs => ({ found, rules: NO_RULES, sheet: null, edits: [] }));
  for (const given of sheets) {
    const sheet =
      all.length > 1
        ? sharedAmong(
            inputs.map((own) => draftOf({ ...own, rules: { ...NO_RULES, options: { columns, values } } })),
            remapped(given, mapping),
          )
        : given;
    inputs = inputs.map(({ found, sheet: earlier, ...rest }) => ({
      ...rest,
      found: earlier ? { ...found, ownSheets: [...found.ownSheets, earlier] } : found,
      sheet,
    }));
  }
  return inputs;
}
