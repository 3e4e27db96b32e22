/** The options of a watched folder, for `watch` and `folders add`. */
import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import type { FolderConfigInput, WatchMode } from '../../shared/watch';
import { ensureFolder } from '../support/files';
import { liesWithin } from '../support/paths';
import { addAlertFlags, type AlertFlags } from './alert-flags';
import {
  addAnalysisFlags,
  addDraftFlags,
  chosenOptionsOf,
  downloadFlag,
  enumFlag,
  limitRateFlag,
  nonEmpty,
  seconds,
} from './flags';
import { writableFolder } from './paths';

const MODES = ['automatic', 'ask-before-submit', 'ask-before-upload'] satisfies WatchMode[];

export type FolderFlags = AlertFlags &
  Partial<Record<'path' | 'barcode' | 'alias' | 'project', string[]>> &
  Pick<
    FolderConfigInput,
    | 'join'
    | 'mode'
    | 'requireSheet'
    | 'requireControl'
    | 'quietSeconds'
    | 'batchSeconds'
    | 'rescanSeconds'
    | 'overdueSeconds'
  > & {
    preset?: string;
    download?: string;
    limitRate?: number;
    sheets?: string;
    includeExisting?: boolean;
    notifyCommand?: string;
  };

const secondsOrNone = (text: string): number => (/^0*\.?0+$/.test(text) ? 0 : seconds(text));

function filterFlag(kind: string, what: string): Option {
  return new Option(
    `--${kind} <pattern>`,
    `send only samples whose ${what} matches; repeatable, with * as a wildcard and a leading ! to leave out`,
  ).argParser((pattern, earlier: string[] | undefined) => [...(earlier ?? []), nonEmpty(pattern)]);
}

export function addFolderFlags(command: Command): Command {
  addAnalysisFlags(
    addDraftFlags(command, 'name of each analysis, with {run}, {flowcell} and {date} filled in'),
  )
    .addOption(downloadFlag())
    .addOption(limitRateFlag())
    .option('--include-existing', 'also send the finished runs that are already there')
    .addOption(enumFlag('--mode <mode>', 'when to ask before going on (default: automatic)', MODES))
    .option(
      '--sheets <dir>',
      "each run waits for the sheet here that has its name or flow cell in the file's name",
      nonEmpty,
    )
    .option('--require-sheet', 'upload nothing of a run before its sheet is attached')
    .option('--require-control', 'ask before submitting a run with no negative control')
    .addOption(filterFlag('path', 'path'))
    .addOption(filterFlag('barcode', 'barcode'))
    .addOption(filterFlag('alias', 'alias'))
    .addOption(filterFlag('project', 'project'))
    .option('--quiet-seconds <n>', 'a file unchanged this long counts as closed (default: 30)', secondsOrNone)
    .option(
      '--batch-seconds <n>',
      'reads that get no marker are finished after this long unchanged (default: 900)',
      secondsOrNone,
    )
    .option(
      '--rescan-seconds <n>',
      'how often the folder is scanned for what its events miss (default: 60)',
      seconds,
    )
    .option(
      '--overdue-seconds <n>',
      'alert when a finished run has no job after this long (default: 1800)',
      secondsOrNone,
    )
    .option(
      '--notify-command <command>',
      'run for each alert, with the event as JSON on standard input',
      nonEmpty,
    );
  return addAlertFlags(command);
}

/** Only what was given, so that it can be laid over a folder's saved settings. */
export async function folderConfigOf(flags: FolderFlags): Promise<FolderConfigInput> {
  const { join, mode, requireSheet, requireControl, quietSeconds, batchSeconds, rescanSeconds } = flags;
  const { path, barcode, alias, project, sheets, download, preset } = flags;
  const filters = given({ path, barcode, alias, project });
  return given({
    ...{ join, mode, requireSheet, requireControl, quietSeconds, batchSeconds, rescanSeconds },
    overdueSeconds: flags.overdueSeconds,
    preset,
    options: await chosenOptionsOf(flags),
    filters: Object.keys(filters).length > 0 ? filters : undefined,
    sheetsDir: sheets && resolve(sheets),
    resultsDir: download && (await writableFolder(download)),
  });
}

/** The engine never makes a results folder, since a missing one may be a share that is not mounted. */
export async function makeResultsFolder(
  { resultsDir }: FolderConfigInput,
  watched?: { path: string; isLost: boolean },
): Promise<void> {
  if (!resultsDir) return;
  if (watched?.isLost && liesWithin(watched.path, resultsDir)) return;
  await ensureFolder(resultsDir);
}

function given<T extends object>(values: T): Partial<T> {
  const kept: Partial<T> = {};
  for (const key in values) if (values[key] !== undefined) kept[key] = values[key];
  return kept;
}
