/** Flags that several commands share. */
import { InvalidArgumentError, Option, type Command } from 'commander';
import { formOf, parseLimit, REASON_LIMIT, type LimitKey } from '../../shared/limits';
import type { LockedOptions } from '../../shared/locked-options';
import type { ChosenOptions } from '../../shared/options';
import {
  DATABASES,
  KITS,
  MOLECULE_TYPES,
  PIPELINE_VERSIONS,
  PLATFORMS,
  SAMPLE_TYPES,
} from '../../shared/service/enums';
import type { Engine } from '../engine';
import { Failure } from '../support/errors';

/** The longest that a timer can run: a little under 25 days. */
const MAX_SECONDS = 2_000_000;
const MULTIPLES: Partial<Record<string, number>> = { k: 1e3, m: 1e6, g: 1e9 };

export function nonEmpty(value: string): string {
  if (value.trim() === '') throw new InvalidArgumentError('It must not be empty.');
  return value;
}

export function reason(text: string): string {
  if (text.length > REASON_LIMIT)
    throw new InvalidArgumentError(`It takes at most ${String(REASON_LIMIT)} characters.`);
  // With the reason forgotten, the next flag would be taken for it.
  if (text.startsWith('--')) throw new InvalidArgumentError('Give the reason, in words.');
  return nonEmpty(text).trim();
}

export function seconds(text: string): number {
  const value = Number(text);
  if (!/^\d*\.?\d+$/.test(text) || value <= 0 || value > MAX_SECONDS) {
    throw new InvalidArgumentError(`Give a number of seconds above 0, up to ${String(MAX_SECONDS)}.`);
  }
  return value;
}

/** Takes one of `values` in any case, and gives it as the service spells it. */
export function enumFlag(flags: string, description: string, values: readonly string[]): Option {
  return new Option(flags, `${description}: ${values.join(', ')}`).argParser((text) => {
    const value = values.find((known) => known.toLowerCase() === text.toLowerCase());
    if (value === undefined) throw new InvalidArgumentError(`Choose one of ${values.join(', ')}.`);
    return value;
  });
}

export function timeoutFlag(): Option {
  return new Option(
    '--timeout <seconds>',
    'stop after this long and exit 5, keeping the progress (default: wait out any outage)',
  ).argParser(seconds);
}

export function downloadFlag(): Option {
  return new Option(
    '--download <dir>',
    'wait for each analysis and save its outputs in a subfolder of this folder',
  ).argParser(nonEmpty);
}

export function limitRateFlag(): Option {
  return new Option(
    '--limit-rate <rate>',
    'most bytes a second over all transfers, such as 500k or 20M; 0 for no limit (default: the saved limit)',
  ).argParser((text) => {
    const rate = text === '0' ? 0 : parseRate(text);
    if (rate === undefined)
      throw new InvalidArgumentError(
        'Give bytes a second, such as 500k, 20M or 1G: at least 1k, or 0 for no limit.',
      );
    return rate;
  });
}

/** The setting that `--limit-rate` stands for. */
export function limitOf({ limitRate }: { limitRate?: number }): { limitRate?: number | null } {
  return { limitRate: limitRate === 0 ? null : limitRate };
}

function parseRate(text: string): number | undefined {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?|\.\d+)([kmg]?)$/.exec(text.toLowerCase()) ?? [];
  const rate = Math.round(Number(amount) * (MULTIPLES[unit] ?? 1));
  return Number.isFinite(rate) && rate >= 1000 ? rate : undefined;
}

export function sheetFlag(): Option {
  return new Option('--sheet <file>', 'a sample sheet: CSV, TSV or XLSX').argParser(nonEmpty);
}

export function checksFlag(): Option {
  return enumFlag('--checks <depth>', 'how much of each file is checked (quick can miss a cut-off file)', [
    'quick',
    'full',
  ]).default('full');
}

function limitFlag(key: LimitKey, flags: string, description: string): Option {
  return new Option(flags, description).argParser((text) => {
    const value = parseLimit(key, text);
    if (value === undefined) throw new InvalidArgumentError(`Give ${formOf(key)}.`);
    return value;
  });
}

/** Repeatable. The last = divides, since a lab's own text may have one. */
function mappingFlag(name: string, form: string, description: string): Option {
  return new Option(`${name} <${form}>`, `${description}; repeatable`).argParser(
    (text, earlier: Record<string, string> | undefined) => {
      const [, from = '', to = ''] = /^(.*)=(.*)$/s.exec(text)?.map((part) => part.trim()) ?? [];
      if (from === '' || to === '') throw new InvalidArgumentError(`Write it as ${form}.`);
      return { ...earlier, [from]: to };
    },
  );
}

/** The options that bear on a draft. Each flag is named after its key in `ChosenOptions`. */
export function addDraftFlags(command: Command, name = 'name of the analysis'): Command {
  return addSampleFlags(
    command
      .option('--name <text>', `${name} (default: taken from the run or its folder)`, nonEmpty)
      .option('--preset <name>', 'start from this saved set of options; other flags lie over it', nonEmpty),
  );
}

/** Those of them that a preset can hold. */
export function addSampleFlags(command: Command): Command {
  return command
    .addOption(enumFlag('--sample-type <type>', 'what the specimens are', SAMPLE_TYPES))
    .addOption(enumFlag('--platform <platform>', 'what sequenced them', PLATFORMS))
    .addOption(enumFlag('--kit <kit>', 'flow cell or chemistry', KITS))
    .addOption(enumFlag('--molecule-type <type>', 'what was sequenced', MOLECULE_TYPES))
    .option('--lab <id>', 'submit under this lab, by id or name (default: your default lab)', nonEmpty)
    .option('--no-lab', 'submit under no lab')
    .option('--join', "send each sample's lanes or batches as one file per mate")
    .option('--no-join', 'send the files as they are')
    .option('--coded-names', 'give the service codes for the analysis, samples and files, and clean headers')
    .option('--no-coded-names', 'send names and headers as they are')
    .option('--remove-host <name>', 'keep reads that match this host index on this computer', nonEmpty)
    .option('--no-remove-host', 'send every read')
    .addOption(
      mappingFlag(
        '--column',
        'HEADING=FIELD',
        "what a sheet's column holds, such as sample, sample_type or ignore",
      ),
    )
    .addOption(
      mappingFlag(
        '--value',
        'TEXT=VALUE',
        "the sample type, molecule type or role that a sheet's word means",
      ),
    )
    .addOption(
      limitFlag(
        'minReads',
        '--min-reads <n>',
        'leave out a sample with fewer reads, such as 5000 or 2M; a pair is two',
      ),
    )
    .addOption(limitFlag('minBases', '--min-bases <n>', 'leave out a sample with fewer bases, such as 50M'))
    .addOption(limitFlag('minQuality', '--min-quality <q>', 'leave out a sample of lower mean quality'))
    .addOption(
      limitFlag(
        'maxControlReads',
        '--max-control-reads <n>',
        'hold a run whose negative control has more reads',
      ),
    );
}

/** The options that only the service reads. */
export function addAnalysisFlags(command: Command): Command {
  return command
    .addOption(enumFlag('--database <database>', 'reference database', DATABASES))
    .addOption(
      enumFlag('--pipeline-version <version>', "pipeline, if not the lab's or your own", PIPELINE_VERSIONS),
    )
    .option('--test-mode', 'mark the analysis as a test')
    .option('--no-test-mode', 'do not mark it as a test')
    .option('--include-in-lab-db', "add the samples to the lab's database")
    .option('--no-include-in-lab-db', "keep the samples out of the lab's database")
    .option('--filter-animal-reads', 'filter out animal reads')
    .option('--no-filter-animal-reads', 'keep animal reads')
    .option('--storage-region <region>', 'where the files are stored', nonEmpty)
    .option('--cloud-region <region>', 'where the analysis runs', nonEmpty);
}

/** Lays what the flags chose over their `--preset`. The engine is opened only if one is named. */
export async function withPreset(
  { preset, join }: { preset?: string; join?: boolean },
  options: ChosenOptions,
  engine: () => Engine | Promise<Engine>,
): Promise<{ options: ChosenOptions; join?: boolean }> {
  if (preset === undefined) return { options, join };
  const { overPreset } = await import('../../shared/presets');
  return overPreset((await engine()).presets.get(preset), { options, join });
}

/** What the flags chose. A flag that was not given leaves the choice to the lab or the service. */
export async function chosenOptionsOf(flags: Record<string, unknown>): Promise<ChosenOptions> {
  const { chosenOptions } = await import('../../shared/options');
  const { lab, removeHost, column, value } = flags;
  const orNone = (given: unknown): unknown => (given === false ? null : given);
  const renamed = Object.entries({
    lab: orNone(lab),
    removeHost: orNone(removeHost),
    columns: column,
    values: value,
  });
  const parsed = chosenOptions.safeParse({
    ...flags,
    ...Object.fromEntries(renamed.filter(([, given]) => given !== undefined)),
  });
  if (parsed.success) return confirmUnlocked(parsed.data);
  const faults = parsed.error.issues.map((issue) => {
    const key = String(issue.path[0]).replace(/^(column|value)s$/, '$1');
    const flag = `--${hyphenated(key)}`;
    return issue.code === 'too_big'
      ? `${flag} takes at most ${String(issue.maximum)} characters.`
      : `${flag}: ${issue.message}.`;
  });
  throw new Failure('usage', faults.join(' '), 'input');
}

const hyphenated = (key: string): string => key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);

/** Read from the policy's file, since `inspect` may open no engine. */
export async function machineLocks(): Promise<LockedOptions | undefined> {
  const { policyPlaces, readPolicy } = await import('../settings/policy-file');
  return (await readPolicy(policyPlaces(process.env))).policy.options;
}

/** A lock would overrule the flag, and the command would not do what it says. */
async function confirmUnlocked(options: ChosenOptions): Promise<ChosenOptions> {
  const { contradicted, describeLocks, OPTION_LOCKED } = await import('../../shared/locked-options');
  const locked = (await machineLocks()) ?? {};
  const keys = contradicted(options, locked);
  if (keys.length === 0) return options;
  const flags = keys.map(
    (key) => `--${options[key] === false || options[key] === null ? 'no-' : ''}${hyphenated(key)}`,
  );
  const message = `${describeLocks(keys, locked)}. Leave out ${flags.join(' and ')}, or ask IT to change the policy.`;
  throw new Failure(OPTION_LOCKED, message, 'input');
}
