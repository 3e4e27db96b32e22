/** The subcommands of `folders` that are about one run. */
import type { Command } from 'commander';
import { resolve } from 'node:path';
import { WHOLE_LIST } from '../../../shared/page';
import type { RunView } from '../../../shared/watch';
import type { Engine } from '../../engine';
import { Failure } from '../../support/errors';
import { isSamePath } from '../../support/paths';
import type { Subcommand } from '../command-group';
import { nonEmpty, timeoutFlag } from '../flags';
import { printRuns, runJson } from '../folder-report';
import { seeThrough } from '../follow';
import type { Invocation } from '../invocation';

const RUN = 'its number, name or path, as `readlift folders runs` shows them';

export function addRunCommands(subcommand: Subcommand, invocation: Invocation): void {
  const { output } = invocation;
  const forRun = (name: string, description: string, example = ''): Command =>
    subcommand(name, description, `12 ${example}`.trim()).argument('<run>', RUN, nonEmpty);

  async function ask(
    given: string,
    request: (engine: Engine, run: RunView) => void | Promise<void>,
  ): Promise<void> {
    const engine = await invocation.engine();
    const run = findRun(engine, given);
    await request(engine, run);
    // The run keeps its state until the watcher looks, so to a person it would seem to ask the same again.
    output.result(
      runsOf(engine, run.folderId)
        .filter(({ id }) => id === run.id)
        .map(runJson),
      [],
    );
    const folder = (await engine.folders.list()).find(({ id }) => id === run.folderId);
    const next =
      folder?.health === 'unwatched'
        ? 'Nothing is watching its folder now; to go on, start the Readlift app or run: readlift watch'
        : 'The watcher goes on from here.';
    output.note(`Noted for ${run.name}. ${next}`);
  }

  subcommand('runs', 'list the runs, and what each is waiting for', '/data/minknow')
    .argument('[folder]', 'its path or id (default: every folder)', nonEmpty)
    .action(async (folder: string | undefined) => {
      printRuns(output, runsOf(await invocation.engine(), folder));
    });

  forRun('approve', 'let a run that waits for approval go on').action((given: string) =>
    ask(given, ({ folders }, { id }) => {
      folders.actions.approve(id);
    }),
  );

  forRun('submit-now', 'submit the whole files of a run that has stalled or waits for more files').action(
    (given: string) =>
      ask(given, ({ folders }, { id }) => {
        folders.actions.submitNow(id);
      }),
  );

  forRun('dismiss', 'send nothing more of a run, and take its flag off').action((given: string) =>
    ask(given, ({ folders }, { id }) => folders.actions.dismiss(id)),
  );

  forRun('attach-sheet', 'give a run its sample sheet', 'samples.csv')
    .argument('<file>', 'CSV, TSV or XLSX', nonEmpty)
    .action((given: string, file: string) =>
      ask(given, ({ folders }, { id }) => folders.actions.attachSheet(id, resolve(file))),
    );

  forRun(
    'analyse-now',
    'start an interim analysis of some samples, which costs credits of its own',
    'barcode03',
  )
    .argument('<sample...>', 'by name; their negative controls go with them')
    .addOption(timeoutFlag())
    .action((given: string, samples: string[], { timeout }: { timeout?: number }) => {
      invocation.stopAfter(timeout);
      return analyseNow(invocation, given, samples);
    });
}

async function analyseNow(invocation: Invocation, given: string, names: string[]): Promise<void> {
  const engine = await invocation.engine();
  const run = findRun(engine, given);
  const sampleIds = names.map((wanted) => {
    const [sample, other] = run.samples.filter(({ id, name }) => name === wanted || id === wanted);
    if (sample && !other) return sample.id;
    const known = run.samples.map(({ name }) => name).join(', ') || 'none yet';
    const fault = other ? `several samples named ${wanted}; use an id from --json` : `no sample ${wanted}`;
    throw new Failure('unknown-sample', `${run.name} has ${fault}. Its samples: ${known}.`, 'input');
  });
  invocation.output.note(
    "An interim analysis costs credits of its own. The run's final analysis is still made.",
  );
  const ids = await engine.folders.actions.analyseNow(run.id, sampleIds);
  await seeThrough(invocation, engine, ids);
}

function runsOf({ folders }: Engine, folder?: string): RunView[] {
  return folders.knownIds(folder).flatMap((id) => folders.runs(id, WHOLE_LIST).items);
}

function findRun(engine: Engine, given: string): RunView {
  const runs = runsOf(engine);
  const [run, ...others] = runs.filter(
    ({ id, name, path }) => String(id) === given || name === given || isSamePath(path, given),
  );
  if (run && others.length === 0) return run;
  const fault = run
    ? `${given} could be any of the runs ${[run, ...others].map(({ id }) => id).join(', ')}`
    : `There is no run ${given}`;
  throw new Failure('unknown-run', `${fault}. To see each run's number, run: readlift folders runs`, 'input');
}
