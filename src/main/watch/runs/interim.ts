/** Analyse now: some samples' closed batches and their controls, from the run's own drafts. */
import type { Draft } from '../../../shared/draft';
import { isControl } from '../../../shared/draft-sample';
import { cutName, NAME_LIMIT } from '../../../shared/options';
import { nameOf } from '../../intake/plan/analyses';
import { remade } from '../../intake/plan/draft';
import { Failure } from '../../support/errors';
import type { WatchTools } from '../ports';
import { RunFiles } from '../scan/run-files';
import { lacksSheet } from './decide';
import { allFiles, chosenFiles, chosenSamples, excluding, withoutFiles } from './parts';
import { shareOf, type Reading } from './review';
import { submissionsOf, type WatchedRun } from './run';
import { describe } from './wording';

const NOT_CHOSEN = { code: 'not-in-interim', reason: 'It was not chosen for this interim analysis.' };

export async function interimDrafts(
  tools: WatchTools,
  run: WatchedRun,
  reading: Reading,
  sampleIds: readonly string[],
): Promise<Draft[]> {
  const { rules, sheet, passedOver } = reading;
  const { config, folder } = rules;
  if (lacksSheet(sheet, rules))
    throw new Failure(
      'needs-sheet',
      describe({ code: 'needs-sheet', stillChanging: null, passedOver }, folder),
      'input',
    );
  const narrowed = (draft: Draft): Draft =>
    excluding(draft, (sample) => !sampleIds.includes(sample.id) && !isControl(sample), NOT_CHOSEN);

  const checked = tools.submissions.collector.measures(submissionsOf(run));
  const closedBefore = tools.clock.now() - config.quietSeconds * 1000;
  const closed = shareOf(tools, run, reading).map((draft) =>
    remade(draft, {
      found: withoutFiles(
        draft.inputs.found,
        ({ fingerprint, mtimeMs }) => !checked.has(fingerprint) && mtimeMs > closedBefore,
      ),
    }),
  );
  const files = new RunFiles(tools.checker, tools.clock, checked);
  files.observe(allFiles(closed));
  const faults = await files.faultsOf(chosenFiles(closed.map(narrowed)), new AbortController().signal);
  const whole = closed
    .map((draft) =>
      narrowed(remade(draft, { found: withoutFiles(draft.inputs.found, ({ path }) => faults.has(path)) })),
    )
    .filter((draft) => chosenSamples([draft]).some(({ id }) => sampleIds.includes(id)));
  if (whole.length > 0) return whole;
  throw new Failure(
    'nothing-to-send',
    'These samples have no closed batches yet. Try again after the next one.',
    'input',
  );
}

/** Its inputs say what it holds, so that running it again gives the same samples under the same name. */
export function asInterim(draft: Draft, number: number): Draft {
  const suffix = ` (interim ${String(number)})`;
  const name = cutName(nameOf(draft), NAME_LIMIT - suffix.length) + suffix;
  const elsewhere = draft.samples.filter(({ exclusion }) => exclusion === NOT_CHOSEN).map(({ id }) => id);
  const inputs = {
    ...draft.inputs,
    edits: [...draft.inputs.edits, { type: 'options' as const, set: { name }, cleared: [] }],
    elsewhere: [...(draft.inputs.elsewhere ?? []), ...elsewhere],
  };
  return { ...draft, inputs, chosen: { ...draft.chosen, name } };
}
