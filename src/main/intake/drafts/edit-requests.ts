/** Turns what the window asks into edits, which name samples by identity and hold a sheet as it was read. */
import type { Draft } from '../../../shared/draft';
import type { DraftSample } from '../../../shared/draft-sample';
import type { DraftEdit } from '../../../shared/draft-view';
import type { Edit } from '../../../shared/inputs';
import { chosenOptions } from '../../../shared/options';
import { errorsIn } from '../../../shared/problem';
import { NO_OVERRIDE, type QcFailure } from '../../../shared/limits';
import { OPTION_LOCKED } from '../../../shared/locked-options';
import { Failure } from '../../support/errors';
import { mergeRefusal, refOf } from '../plan/edits';
import { standingFailures } from '../plan/limits';
import { unitsOf } from '../plan/remote-names';
import { readSheet } from '../sheets/read-sheet';

/** The edit that Undo would drop. */
export function undoable(edits: readonly Edit[]): Edit | null {
  const last = edits.at(-1);
  return !last || last.type === 'carried-over' ? null : last;
}

/** The draft's edits once this is done. Throws when it cannot be. */
export async function editsAfter(
  draft: Draft,
  request: Exclude<DraftEdit, { type: 'top-up' }>,
): Promise<Edit[]> {
  const { edits } = draft.inputs;
  if (request.type === 'undo') return undoable(edits) ? edits.slice(0, -1) : edits;
  if (request.type !== 'dismiss-sheet') return [...edits, await editOf(draft, request)];

  const { path } = request;
  const problems = draft.sheets.flatMap((sheet) => (sheet.path === path ? sheet.problems : []));
  const imported = edits.findLast((edit) => edit.type === 'import-sheet');
  // The wrong file was imported, so the sheet before it counts again.
  if (imported?.sheet.path === path && errorsIn(problems).length > 0)
    return edits.filter((edit) => edit !== imported);
  return [...edits, { type: 'dismiss-problems', path, problems }];
}

async function editOf(
  draft: Draft,
  request: Exclude<DraftEdit, { type: 'undo' | 'dismiss-sheet' | 'top-up' }>,
): Promise<Edit> {
  const byId = new Map(draft.samples.map((sample) => [sample.id, sample]));
  const sampleOf = (id: string): DraftSample => byId.get(id) ?? gone();
  switch (request.type) {
    case 'options': {
      const { options, join } = request;
      const changed = chosenOptions
        .keyof()
        .options.filter((key) => JSON.stringify(options[key]) !== JSON.stringify(draft.chosen[key]));
      const cleared = changed.filter((key) => options[key] === undefined);
      const set = changed.filter((key) => !cleared.includes(key)).map((key) => [key, options[key]]);
      return { type: 'options', set: chosenOptions.parse(Object.fromEntries(set)), cleared, join };
    }
    case 'switches':
      return { ...request, type: 'options', set: {}, cleared: [] };
    case 'samples': {
      const changes = request.changes.map(({ id, ...fields }) => ({
        ...fields,
        sample: refOf(sampleOf(id)),
      }));
      for (const { id, excluded } of request.changes) confirmSwitch(draft, id, excluded);
      return { type: 'samples', changes };
    }
    case 'merge': {
      const samples = [...new Set(request.ids)].map(sampleOf);
      const refusal = mergeRefusal(draft, samples);
      if (refusal !== null) throw new Failure('cannot-merge', refusal, 'input');
      return { type: 'merge', samples: samples.map(refOf) };
    }
    case 'split':
      return splitOf(sampleOf(request.id), request.paths);
    case 'put-back': {
      const wanted = new Set(request.paths);
      const isWanted = ({ path }: { path: string }): boolean => wanted.has(path);
      for (const { id } of draft.samples.filter(({ files }) => files.some(isWanted)))
        confirmSwitch(draft, id, false);
      return {
        type: 'put-back',
        paths: draft.leftOut.filter((item) => item.restorable && isWanted(item)).map(({ path }) => path),
        samples: draft.samples.filter(({ exclusion, files }) => exclusion && files.some(isWanted)).map(refOf),
      };
    }
    case 'override-qc': {
      const locked = standingFailures(draft).find(({ id, isLocked }) => isLocked && request.ids.includes(id));
      if (locked) throw lockedLimit(locked);
      const reason = request.reason.trim();
      if (reason === '')
        throw new Failure(
          'reason-needed',
          'Say why the limits are overridden: the reason goes on the receipt.',
          'input',
        );
      return { type: 'override-qc', reason, samples: request.ids.map(sampleOf).map(refOf) };
    }
    case 'allow-incomplete':
      return request;
    case 'import-sheet':
      return { type: 'import-sheet', sheet: await readSheet(request.path) };
  }
}

/** Switching a failed sample on, or a failed control off, would be an override without its reason. */
function confirmSwitch(draft: Draft, id: string, excluded: boolean | undefined): void {
  const failure = standingFailures(draft).find((own) => own.id === id && own.holdsRun === excluded);
  if (!failure) return;
  if (failure.isLocked) throw lockedLimit(failure);
  const message = `${failure.name} failed the limits. ${failure.reason} To go on all the same, choose Override and give a reason.`;
  throw new Failure('reason-needed', message, 'input');
}

function lockedLimit({ name, reason }: QcFailure): Failure {
  return new Failure(OPTION_LOCKED, `${name} failed the limits. ${reason} ${NO_OVERRIDE}`, 'input');
}

function splitOf(sample: DraftSample, paths?: readonly string[]): Edit {
  const units = unitsOf(sample);
  const leaving = paths
    ? units.filter((files) => files.some(({ path }) => paths.includes(path)))
    : units.slice(1);
  if (leaving.length === 0 || leaving.length === units.length) {
    throw new Failure(
      'cannot-split',
      `Splitting ${sample.name} needs a lane or batch to move and one to stay; mates stay together.`,
      'input',
    );
  }
  return { type: 'split', sample: refOf(sample), units: leaving.flatMap(([file]) => file?.unit ?? []) };
}

function gone(): never {
  throw new Failure(
    'unknown-sample',
    'That sample is no longer in the draft. Look at the table again.',
    'input',
  );
}
