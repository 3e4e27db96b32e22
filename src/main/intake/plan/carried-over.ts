/** Format 1 stored a draft's samples as its sheets and edits had left them, and not what they were made from. */
import { z } from 'zod';
import { draftOrigin, type Draft } from '../../../shared/draft';
import type { DraftFile, DraftSample } from '../../../shared/draft-sample';
import { found, sheetReport, type EditOf, type Inputs } from '../../../shared/inputs';
import { chosenOptions } from '../../../shared/options';
import { NOT_IN_SHEET } from '../sheets/take-row';

export const editedDraft = found.omit({ isPartOfRun: true, missing: true, ownSheets: true }).extend({
  follows: draftOrigin.shape.follows,
  putBack: z.array(z.string()).default([]),
  sheets: z.array(sheetReport),
  chosen: chosenOptions,
  join: z.boolean(),
  shareControls: z.boolean(),
  edits: z.array(z.string()),
});

type EditedDraft = z.input<typeof editedDraft>;

const UNDESCRIBED = {
  exclusion: null,
  negativeControl: null,
  positiveControl: undefined,
  metadata: {},
  sampleType: null,
  moleculeType: null,
  lab: null,
};

/** Converts a draft that format 1 stored into inputs from which `draftOf` makes the same draft. */
export function inputsOfEdited(edited: EditedDraft): Inputs {
  const {
    follows,
    putBack = [],
    sheets,
    chosen,
    join,
    shareControls,
    edits: notes,
    samples,
    ...rest
  } = edited;
  const bare = samples.map((sample) => ({
    ...sample,
    ...UNDESCRIBED,
    name: sample.knownAs[0] ?? sample.name,
  }));
  const described = samples.map(({ files, ...sample }) => ({
    ...sample,
    paths: files.map(({ path }) => path),
  }));
  return {
    found: { ...rest, samples: bare, isPartOfRun: false, missing: [], ownSheets: [] },
    rules: { options: chosenOptions.parse(chosen), join, folder: null },
    sheet: null,
    edits: [
      ...(shareControls ? [] : [{ type: 'options' as const, set: {}, cleared: [], shareControls }]),
      { type: 'carried-over', samples: described, sheets, putBack, notes },
    ],
  };
}

/** Groups the files as they were. What the old sheets said gives way to a new one, `isReplaced`, as any sheet's does. */
export function carryOver(draft: Draft, edit: EditOf<'carried-over'>, isReplaced: boolean): Draft {
  const homes = new Map(edit.samples.flatMap(({ id, paths }) => paths.map((path) => [path, id])));
  const filesById = new Map<string, DraftFile[]>(edit.samples.map(({ id }) => [id, []]));
  const newcomers = draft.samples.filter(({ files }) => {
    // A late file joins the others of its sample.
    const home = files.flatMap(({ path }) => homes.get(path) ?? [])[0];
    for (const file of files) filesById.get(homes.get(file.path) ?? home ?? '')?.push(file);
    return home === undefined;
  });
  const isForgotten = isReplaced && edit.sheets.length > 0;
  const samples = edit.samples.map(({ paths, ...sample }): DraftSample => {
    const files = filesById.get(sample.id) ?? [];
    if (!isForgotten) return { ...sample, files };
    const exclusion = sample.exclusion?.code === NOT_IN_SHEET ? null : sample.exclusion;
    return { ...sample, ...UNDESCRIBED, name: sample.knownAs[0] ?? sample.name, exclusion, files };
  });
  const isCarried = ({ path }: { path: string }): boolean => edit.sheets.some((sheet) => sheet.path === path);
  return {
    ...draft,
    samples: [...samples.filter(({ files }) => files.length > 0), ...newcomers],
    sheets: isForgotten
      ? draft.sheets
      : [...draft.sheets.filter((sheet) => !isCarried(sheet)), ...edit.sheets],
  };
}
