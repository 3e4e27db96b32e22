import { basename, dirname, join } from 'node:path';
import { warningProblem } from '../../../../shared/problem';
import { groupBy, sameAsLast } from '../../../support/collections';
import { namesBelow } from '../../../support/paths';
import { nameOf } from '../../names';
import { REASONS } from '../../reasons';
import { allOf } from '../ending';
import { realId, realIds } from '../ids';
import type { Reads, Run, RunLayout } from '../instrument';
import { dayOf, namesIn } from '../run-files';
import { contentsOf, endingOf, FINAL_SUMMARY, runsIn, summaryOf, type Contents } from './ending';
import { BARCODE, batchName, headerField, PASS_OR_FAIL, realName, RUN_FOLDER, withoutStrands } from './names';

const OUTPUT = /^((fastq|bam)_(pass|fail)(_simplex|_duplex)?|(pod5|fast5)_(pass|fail|skip))$/;
const PARTS = /^(pod5|fast5|tmp|queued_reads|intermediate|unclassified|other_reports)$/i;
const BASECALLED = /basecall|dorado|guppy|^(sup|hac)$/i;
const OWN_FILE = /^(sample_sheet|report)_.+_\d{8}_\d{4}_[0-9a-f]{8}\./;

export const layout: RunLayout = {
  growsInBatches: true,
  isRunFolder: (path, names) =>
    RUN_FOLDER.test(basename(path)) ||
    names.some((name) => OUTPUT.test(name) || FINAL_SUMMARY.test(name)) ||
    (names.includes('pass') &&
      names.some((name) => /^(fail$|sequencing_summary|guppy_basecaller)/.test(name))),
  isPart: ([first = '']) =>
    [OUTPUT, PASS_OR_FAIL, BARCODE, PARTS, BASECALLED, OWN_FILE, FINAL_SUMMARY].some((pattern) =>
      pattern.test(first),
    ),
  isAnotherRun: (inside, names) =>
    !BASECALLED.test(inside[0] ?? '') ||
    names.some((name) => FINAL_SUMMARY.test(name) || OWN_FILE.test(name)),

  async ending(folder) {
    const contents = await contentsOf(folder);
    const runs = runsIn(contents);
    return allOf(await Promise.all((runs.length > 0 ? runs : [null]).map((run) => endingOf(contents, run))));
  },

  async read(folder, reads) {
    const contents = await contentsOf(folder);
    const runs = runsIn(contents);
    const runOfProtocol = new Map(contents.batches.map(({ name }) => [name?.protocol, name?.run]));
    const byRun = groupBy(reads, (file) => {
      if (runs.length < 2) return runs[0] ?? null;
      const said = batchName(file.stem)?.run ?? headerField(file, 'run');
      return said && (runOfProtocol.get(said) ?? said);
    });
    if (byRun.size === 0) byRun.set(runs[0] ?? null, []);
    return Promise.all([...byRun].map(([run, own]) => describe(contents, run, own, runs.length > 1)));
  },
};

async function describe(
  contents: Contents,
  run: string | null,
  reads: Reads[],
  isPooled: boolean,
): Promise<Run> {
  const { folder, names } = contents;
  const summary = summaryOf(contents, run);
  const values = summary?.values ?? new Map<string, string>();
  const first = reads.find(({ empty }) => !empty);
  const header = (field: Parameters<typeof headerField>[1]) => (first ? headerField(first, field) : null);
  const batch =
    contents.batches.find(({ name }) => run && name?.run === run)?.name ??
    (first ? batchName(first.stem) : null);
  const [, day, position, cellOfFolder, protocolOfFolder] = RUN_FOLDER.exec(basename(folder)) ?? [];

  const flowCell = batch?.flowCell ?? header('flowCell') ?? realId(values.get('flow_cell_id'));
  const runId = run ?? batch?.run ?? header('run');
  const protocolId = batch?.protocol ?? realId(values.get('protocol_run_id')?.slice(0, 8));
  const sheets = names.filter((name) => /^sample_sheet.*\.csv$/i.test(name));
  const sheet =
    sheets.findLast((name) => protocolId && name.includes(protocolId)) ?? (isPooled ? null : sheets.at(-1));
  const library = realName(header('library') ?? values.get('sample_id'));
  // The final summary is the last choice, so that its arrival does not rename the run.
  const experiment = header('experiment') ?? experimentAbove(folder) ?? values.get('protocol_group_id');
  const protocol = values.get('protocol') ?? '';
  return {
    facts: {
      id: runId && [flowCell, runId].filter(Boolean).join('_'),
      marks: realIds(runId, protocolId ?? protocolOfFolder, header('run')),
      name: library ?? realName(experiment) ?? nameOf(folder),
      instrument: values.get('instrument') ?? 'Oxford Nanopore',
      flowCell: flowCell ?? realId(cellOfFolder),
      position: values.get('position') ?? realId(position),
      date: dayOf(day) ?? dayOf(values.get('started')) ?? dayOf(header('started')),
    },
    shownBy: summary
      ? basename(summary.path)
      : (names.find((name) => /pass(_simplex)?$/.test(name)) ?? nameOf(folder)),
    reads,
    ending: await endingOf(contents, run),
    sheet: sheet && join(folder, sheet),
    consumables: {
      productCode: /FLO-[\w-]+/.exec(protocol)?.[0] ?? null,
      kit: /SQK-[\w-]+/.exec(protocol)?.[0] ?? null,
    },
    repeats: repeatsIn(folder, reads),
    problems: await uncalledReads(folder, names),
  };
}

/** Only a library left unnamed shows for certain that the folder above it is the experiment's. */
function experimentAbove(folder: string): string | null {
  const library = [folder, dirname(folder)].find((path) => /^no_sample(_id)?$/.test(basename(path)));
  return library ? nameOf(dirname(library)) : null;
}

/**
 * A run can hold the same reads several times. MinKNOW's FASTQs are preferred, then its BAMs; the rest, such
 * as a later basecalling, are repeats.
 */
function repeatsIn(folder: string, reads: readonly Reads[]): Run['repeats'] {
  const topOf = sameAsLast((inner) => namesBelow(folder, inner)[0]);
  const byTop = groupBy(reads, (file) => topOf(file.folder) ?? basename(file.path));
  const holdsReads = (output: string) =>
    [...byTop].some(([top, files]) => withoutStrands(top) === output && files.some(({ empty }) => !empty));
  const kind = ['fastq', 'bam'].find((candidate) => holdsReads(`${candidate}_pass`));
  const repeats: Run['repeats'] = new Map();
  for (const [top, files] of byTop) {
    if (!kind || [`${kind}_pass`, `${kind}_fail`].includes(withoutStrands(top))) continue;
    const reason = OUTPUT.test(top) && kind === 'fastq' ? REASONS.bamTwin : REASONS.otherBasecalling;
    for (const { path } of files) repeats.set(path, { reason, folder: join(folder, top) });
  }
  return repeats;
}

async function uncalledReads(folder: string, names: readonly string[]): Promise<Run['problems']> {
  const skipped = names.find((name) => /^(pod5|fast5)_skip$/.test(name));
  if (!skipped || (await namesIn(join(folder, skipped))).length === 0) return [];
  const path = join(folder, skipped);
  const message = `${path} holds reads that were not basecalled during the run. Basecall them first to have them analysed too.`;
  return [warningProblem('uncalled-reads', message, path)];
}
