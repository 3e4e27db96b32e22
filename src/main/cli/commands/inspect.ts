import type { Command } from 'commander';
import { resolve } from 'node:path';
import { firstFew, formatBytes, formatCount, plural } from '../../../shared/format';
import { KIT_LABELS, labelOf, PLATFORM_LABELS, SAMPLE_TYPE_LABELS } from '../../../shared/labels';
import { OUTGOING_TITLE, outgoingFacts, type Outgoing } from '../../../shared/outgoing';
import { qualityFigure } from '../../../shared/yields';
import type { Inspection } from '../../intake/drafts/inspect';
import { groupBy, sumOf } from '../../support/collections';
import { EXIT } from '../exit';
import { addDraftFlags, checksFlag, chosenOptionsOf, machineLocks, sheetFlag, withPreset } from '../flags';
import { examples } from '../help';
import type { Invocation } from '../invocation';
import { existingPaths } from '../paths';
import { problemLine } from '../submission-report';
import { facts, table } from '../terminal/table';

type Flags = { checks: 'quick' | 'full'; sheet?: string; preset?: string; join?: boolean; files?: boolean };
type Draft = Inspection['drafts'][number];
type Sample = Draft['samples'][number];

export function addInspect(program: Command, invocation: Invocation): void {
  const command = program
    .command('inspect')
    .summary('show what would be sent, and check it')
    .description(
      "Finds the samples in these files and folders, checks their reads, and sends nothing. It needs no sign-in and no network, so it knows no lab's defaults and shows every metadata column.",
    )
    .argument('<path...>', 'run folders, folders of reads, or FASTQ and BAM files');
  addDraftFlags(command)
    .addOption(sheetFlag())
    .addOption(checksFlag())
    .option('--files', 'list every file, with the name it would be sent under')
    .addHelpText(
      'after',
      examples(
        ['See the samples of a run', 'readlift inspect runs/run42'],
        [
          'Try a sheet, without reading every byte',
          'readlift inspect runs/run42 --sheet samples.xlsx --checks quick',
        ],
      ),
    )
    .action((paths: string[], flags: Flags) => run(invocation, paths, flags));
}

async function run(invocation: Invocation, given: string[], flags: Flags): Promise<void> {
  const choices = await withPreset(flags, await chosenOptionsOf(flags), () => invocation.engine());
  const paths = await existingPaths(given);
  const [{ inspect }, { createChecker }] = await Promise.all([
    import('../../intake/drafts/inspect'),
    import('../../reads/checker'),
  ]);
  const checker = createChecker(invocation.workerPath);
  invocation.onClose(() => checker.close());
  const sheet = flags.sheet && resolve(flags.sheet);
  const locked = await machineLocks();
  const { codedNames, removeHost } = { ...choices.options, ...locked };
  // The key and the indexes are in the data folder, which is otherwise left alone.
  const engine = codedNames || removeHost ? await invocation.localEngine() : undefined;
  const preparing = {
    foresight: engine?.drafts.foresight,
    keys: engine?.settings.current().service ?? undefined,
  };
  const inspection = await inspect(
    checker,
    paths,
    { ...choices, ...preparing, locked, sheet, checks: flags.checks },
    invocation.signal,
  );

  const listsFiles = flags.files ?? false;
  invocation.output.result(inspection, [
    ...inspection.drafts.flatMap((draft) => draftLines(draft, listsFiles)),
    ...skippedLines(inspection, listsFiles),
  ]);
  if (inspection.drafts.some(({ problems }) => problems.some(({ severity }) => severity === 'error')))
    invocation.exitCode = EXIT.input;
}

function draftLines(draft: Draft, listsFiles: boolean): string[] {
  const figure = (title: string, cell: (stats: NonNullable<Sample['stats']>) => string) =>
    ({ title, cell: ({ stats }: Sample) => (stats ? cell(stats) : ''), align: 'right' }) as const;
  const count = (title: string, key: 'readsRemoved' | 'readsSent') =>
    ({
      title,
      cell: ({ hostRemoval }: Sample) => (hostRemoval ? formatCount(hostRemoval[key]) : ''),
      align: 'right',
    }) as const;
  const isCounted = draft.samples.some(({ hostRemoval }) => hostRemoval);
  const samples = table<Sample>(
    [
      {
        title: 'Sample',
        cell: ({ name, role }) => (role === 'sample' ? name : `${name} (${role.replace('-', ' ')})`),
      },
      ...(draft.leaves?.codedNames ? [{ title: 'Code', cell: ({ code }: Sample) => code ?? '' }] : []),
      { title: 'Files', cell: ({ files }) => formatCount(files.length), align: 'right' },
      { title: 'Size', cell: ({ files }) => formatBytes(sumOf(files, ({ size }) => size)), align: 'right' },
      figure('Reads', ({ reads }) => formatCount(reads)),
      ...(isCounted ? [count('Removed', 'readsRemoved'), count('Sent', 'readsSent')] : []),
      figure('Bases', ({ bases }) => formatCount(bases)),
      figure('N50', ({ n50 }) => formatCount(n50)),
      figure('GC', ({ gcPercent }) => `${gcPercent.toFixed(1)}%`),
      figure('Quality', ({ meanQuality }) => (meanQuality === null ? '' : qualityFigure(meanQuality))),
      {
        title: 'Metadata',
        cell: ({ metadata }) =>
          Object.entries(metadata)
            .map(([key, value]) => `${key}: ${String(value)}`)
            .join('; '),
      },
    ],
    draft.samples,
  );
  const files = draft.samples
    .flatMap((sample) => sample.files)
    .map(({ remoteName, path }): [string, string] => [remoteName, path]);
  return [
    ...facts([
      ['Analysis', draft.name],
      ['Platform', draft.platform && labelOf(PLATFORM_LABELS, draft.platform)],
      ['Kit', draft.kit && labelOf(KIT_LABELS, draft.kit)],
      ['Sample type', draft.sampleType && labelOf(SAMPLE_TYPE_LABELS, draft.sampleType)],
      ['Lab', draft.lab],
      ['Evidence', draft.evidence.join(' ')],
    ]),
    '',
    ...(draft.samples.length > 0 ? [...samples, ''] : []),
    ...(draft.leaves ? leavingLines(draft.leaves) : []),
    ...(listsFiles ? [...facts(files), ''] : []),
    ...(draft.problems.length > 0 ? [...draft.problems.map(problemLine), ''] : []),
  ];
}

function leavingLines(leaves: Outgoing): string[] {
  const names = leaves.files.map(({ name }) => name);
  const columns = [...new Set(leaves.metadata.flatMap((row) => Object.keys(row)))];
  const told = outgoingFacts(leaves).flatMap(([label, value]): [string, string][] =>
    label === 'Metadata'
      ? [
          ['File names', firstFew(names, 3)],
          [
            label,
            columns.length > 0
              ? `${columns.join(', ')} (a sheet’s columns go only if the lab has enabled them)`
              : value,
          ],
        ]
      : [[label, value]],
  );
  return [OUTGOING_TITLE, ...facts(told).map((line) => `  ${line}`), ''];
}

function skippedLines({ skipped }: Inspection, listsFiles: boolean): string[] {
  return [...groupBy(skipped, ({ reason }) => reason)].flatMap(([reason, items]) => [
    `Left out, ${plural(items.length, 'item')}: ${reason}`,
    ...items
      .slice(0, listsFiles ? undefined : 1)
      .map(({ path }) => `  ${path}${listsFiles || items.length === 1 ? '' : ' and others'}`),
  ]);
}
