/** The one function that makes a draft, for a drop, a watched run, a correction and a held submission alike. */
import { dirname } from 'node:path';
import { withLocks } from './locks';
import type { Draft, DraftOrigin } from '../../../shared/draft';
import type { Edit, Inputs } from '../../../shared/inputs';
import { errorsIn } from '../../../shared/problem';
import type { Sheet } from '../../../shared/sheet';
import type { Mapping } from '../../../shared/sheet-mapping';
import { isSamePath, isWithin } from '../../support/paths';
import { REASONS } from '../reasons';
import { applySheet } from '../sheets/apply-sheet';
import { isUnheaded, remapped } from '../sheets/interpret';
import { carryOver } from './carried-over';
import {
  changeOptions,
  changeSamples,
  dismissProblems,
  mergeSamples,
  splitSample,
  withChoicesOf,
} from './edits';
import { fillName, FILTERED, filterOf } from './folder-rules';
import { withLimitsJudged } from './limits';
import { withMissingChecked } from './missing';
import { withTopUps } from './top-up';

/** The last sheet that was imported, else the one that was given. */
function sheetInForce({ sheet, edits }: Pick<Inputs, 'sheet' | 'edits'>): Sheet | null {
  return edits.findLast((edit) => edit.type === 'import-sheet')?.sheet ?? sheet;
}

export function originOf({ follows, reopens, runId }: Draft): DraftOrigin {
  return { follows, reopens, runId };
}

/** The draft again, with some of its inputs changed. */
export function remade(draft: Draft, change: Partial<Inputs>): Draft {
  return draftOf({ ...draft.inputs, ...change }, originOf(draft));
}

/** Pure. The run's own sheets come first, then the given sheet, then the edits in order, then the locks, filters and limits. */
export function draftOf(inputs: Inputs, origin: DraftOrigin = {}): Draft {
  const { ownSheets, ...found } = inputs.found;
  const { options, join, folder } = inputs.rules;
  const inForce = sheetInForce(inputs);
  let draft: Draft = {
    ...found,
    ...origin,
    inputs,
    sheets: [],
    listed: [],
    chosen: folder && options.name ? { ...options, name: fillName(options.name, found) } : options,
    join,
    shareControls: true,
    edits: [],
  };
  // The last word on the mapping holds for every sheet, also one that came before it.
  const mapping = inputs.edits.filter((edit) => edit.type === 'options').reduce(changeOptions, draft).chosen;
  for (const own of ownSheets)
    if (!inForce || !isSamePath(inForce.path, own.path)) draft = withOwnSheet(draft, remapped(own, mapping));
  if (inForce && inForce === inputs.sheet) draft = withGivenSheet(draft, remapped(inForce, mapping));
  for (const edit of inputs.edits) draft = withEdit(draft, edit, inForce, mapping);

  const isChosen = filterOf(folder);
  const samples = draft.samples.map((sample) =>
    sample.exclusion || isChosen(sample) ? sample : { ...sample, exclusion: FILTERED },
  );
  draft = withMissingChecked(withTopUps(withChoicesOf(withLocks({ ...draft, samples }))), isChosen);
  return withSheetsListed(withLimitsJudged(withoutSamples(draft, new Set(inputs.elsewhere))));
}

function withEdit(draft: Draft, edit: Edit, inForce: Sheet | null, mapping: Mapping): Draft {
  switch (edit.type) {
    case 'options':
      return changeOptions(draft, edit);
    case 'samples':
      return changeSamples(draft, edit.changes);
    case 'merge':
      return mergeSamples(draft, edit.samples);
    case 'split':
      return splitSample(draft, edit);
    case 'put-back': {
      const changes = edit.samples.map((sample) => ({ sample, excluded: false }));
      return noting(changeSamples(draft, changes), ...edit.paths.map((path) => `Put back ${path}`));
    }
    case 'import-sheet':
      return edit.sheet === inForce
        ? noting(withGivenSheet(draft, remapped(inForce, mapping)), `Imported ${inForce.path}`)
        : draft;
    case 'dismiss-problems':
      return dismissProblems(draft, edit);
    case 'top-up':
    case 'override-qc':
    case 'allow-incomplete':
      // Later steps read these from the inputs.
      return draft;
    case 'carried-over':
      return noting(carryOver(draft, edit, inForce !== null), ...edit.notes);
  }
}

function noting(draft: Draft, ...notes: string[]): Draft {
  return { ...draft, edits: [...draft.edits, ...notes] };
}

/** Beside loose reads, an instrument's sheet speaks only for those in its own folder. */
function withOwnSheet(draft: Draft, sheet: Sheet): Draft {
  const { path, rows, problems } = sheet;
  if (rows.length === 0)
    return { ...draft, sheets: [...draft.sheets, { path, namesSamples: false, problems }] };
  if (draft.run) return applySheet(draft, sheet);
  const folder = dirname(path);
  const samples = draft.samples.filter(({ files }) => files.every((file) => isWithin(folder, file.path)));
  const applied = applySheet({ ...draft, roots: [folder], samples }, sheet);
  const changed = new Map(applied.samples.map((sample) => [sample.id, sample]));
  const before = new Set(samples.map(({ id }) => id));
  return {
    ...applied,
    roots: draft.roots,
    samples: [
      ...draft.samples.flatMap((sample) => (before.has(sample.id) ? (changed.get(sample.id) ?? []) : sample)),
      ...applied.samples.filter(({ id }) => !before.has(id)),
    ],
  };
}

/** A sheet with an error changes nothing, so dismissing it cannot leave half of it behind. */
function withGivenSheet(draft: Draft, sheet: Sheet): Draft {
  // Rows that could not be read would only seem not to match.
  const isUnread = isUnheaded(sheet) || (sheet.rows.length === 0 && errorsIn(sheet.problems).length > 0);
  const applied = isUnread ? null : applySheet(draft, sheet);
  const problems = applied?.sheets.at(-1)?.problems ?? sheet.problems;
  if (applied && errorsIn(problems).length === 0) return applied;
  return { ...draft, sheets: [...draft.sheets, { path: sheet.path, namesSamples: false, problems }] };
}

function withoutSamples(draft: Draft, ids: ReadonlySet<string>): Draft {
  const gone = draft.samples.filter(({ id }) => ids.has(id));
  const paths = new Set<string | null>(gone.flatMap(({ files }) => files.map(({ path }) => path)));
  return {
    ...draft,
    samples: draft.samples.filter(({ id }) => !ids.has(id)),
    problems: draft.problems.filter(({ path }) => !paths.has(path)),
  };
}

function withSheetsListed(draft: Draft): Draft {
  const applied = new Set(draft.sheets.map(({ path }) => path));
  const leftOut = draft.leftOut.map((item) =>
    applied.has(item.path) ? { ...item, ...REASONS.sheet } : item,
  );
  return { ...draft, leftOut };
}
