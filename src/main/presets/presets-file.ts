/** A file of presets, as Readlift writes it and as a person may have edited and saved it. */
import { readFile, stat } from 'node:fs/promises';
import { z } from 'zod';
import { parseChoice } from '../../shared/labels';
import { formOf, LIMIT_KEYS, parseLimit } from '../../shared/limits';
import {
  isEmptyPreset,
  keyOfPreset,
  NONE_CHOSEN,
  preset,
  PRESET_OPTION_KEYS,
  PRESET_OPTIONS,
  presetName,
  type Preset,
  type PresetOption,
} from '../../shared/presets';
import { isOneOf } from '../../shared/service/enums';
import { Failure, fileCause, messageOf, systemCode } from '../support/errors';
import { decode } from '../support/decode';

const MAX_BYTES = 1_000_000;
const SCHEMA_VERSION = 1;
/** These are in what `presets list --json` prints, and are passed over. */
const LISTED_ONLY = ['folders', 'policy'];
const object = z.record(z.string(), z.unknown());

/** What is wrong, in words that follow the name of the file or preset. */
class Fault extends Error {}

export function presetsText(presets: Preset[]): string {
  return `${JSON.stringify({ schemaVersion: SCHEMA_VERSION, presets }, null, 2)}\n`;
}

export async function readPresets(path: string): Promise<Preset[]> {
  try {
    const file = await stat(path);
    if (!file.isFile()) throw new Fault('It is not a plain file. Choose a file of exported presets.');
    if (file.size > MAX_BYTES)
      throw new Fault('It is over 1 MB, too large to be presets. Choose a file of exported presets.');
    const presets = listIn(jsonIn(await decode(await readFile(path)))).map(presetIn);
    const seen = new Set<string>();
    const twice = presets.find(({ name }) => seen.size === seen.add(keyOfPreset(name)).size);
    if (twice) throw new Fault(`It has two presets called “${twice.name}”. Rename or remove one.`);
    return presets;
  } catch (error) {
    const cause = systemCode(error) === 'ENOENT' ? 'there is no such file' : fileCause(error);
    const words =
      error instanceof Fault ? error.message : `It cannot be read because ${cause}. Check the path.`;
    throw new Failure('bad-presets', `Nothing was imported from ${path}. ${words}`, 'input');
  }
}

function jsonIn(text: string): unknown {
  if (text.trim() === '') throw new Fault('It is empty. Export the presets again.');
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = /at position (\d+)/.exec(messageOf(error))?.[1];
    const where = position ? ` at line ${text.slice(0, Number(position)).split(/\r\n|\r|\n/).length}` : '';
    throw new Fault(
      `It is not valid JSON${where}. Look for a missing or extra comma, bracket or quotation mark, or a comment, or export the presets again.`,
    );
  }
}

function listIn(json: unknown): unknown[] {
  const top = Array.isArray(json) ? { presets: json } : (object.safeParse(json).data ?? {});
  const names = Object.keys(top).map(simplify);
  if (names.includes('name') && names.includes('options')) return [top];
  const found = (name: string): unknown => Object.values(top)[names.indexOf(name)];
  if (Number(found('schemaversion')) > SCHEMA_VERSION)
    throw new Fault('It is from a newer Readlift. Install that version.');
  const presets = found('presets');
  if (!Array.isArray(presets) || presets.length === 0)
    throw new Fault('It has no list of presets. Choose a file of exported presets.');
  return presets;
}

function presetIn(entry: unknown, index: number): Preset {
  const given = Object.entries(object.safeParse(entry).data ?? {}).find(
    ([key]) => simplify(key) === 'name',
  )?.[1];
  const name = presetName.safeParse(typeof given === 'number' ? String(given) : given);
  try {
    if (!name.success)
      throw new Fault(
        `its name ${given === undefined ? 'is missing' : name.error.issues.map(({ message }) => message).join(' and ')}. Give it a name.`,
      );
    const own = fieldsOf(entry, ['name', 'options', 'join', ...LISTED_ONLY]);
    const options = [...fieldsOf(own.get('options') ?? {}, PRESET_OPTION_KEYS)].map(([key, value]) => [
      key,
      valueOf(key, value),
    ]);
    const parsed = preset.safeParse({
      name: name.data,
      options: Object.fromEntries(options.filter(([, value]) => value !== undefined)) as unknown,
      join: switchOf('join', own.get('join') ?? false),
    });
    if (parsed.success && isEmptyPreset(parsed.data))
      throw new Fault('no option is set. Set one, or remove it.');
    if (parsed.success) return parsed.data;
    throw new Fault(`${String(parsed.error.issues[0]?.path.at(-1))} is too long. Correct it.`);
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    throw new Fault(`In preset ${name.success ? `“${name.data}”` : index + 1}, ${error.message}`);
  }
}

/** A misspelt key is refused, since leaving it out would send analyses with other options than were meant. */
function fieldsOf<Key extends string>(value: unknown, known: readonly Key[]): Map<Key, unknown> {
  const { data } = object.safeParse(value);
  if (!data) throw new Fault(`${quoted(value)} is not a set of options. Write them between { and }.`);
  const fields = new Map<Key, unknown>();
  for (const [written, inner] of Object.entries(data)) {
    const key = known.find((own) => simplify(own) === simplify(written));
    if (!key)
      throw new Fault(
        `${quoted(written)} is not known here. Use ${known.filter((own) => !LISTED_ONLY.includes(own)).join(', ')}.`,
      );
    if (fields.has(key)) throw new Fault(`${key} is given twice. Remove one.`);
    fields.set(key, inner);
  }
  return fields;
}

function valueOf(key: PresetOption, value: unknown): unknown {
  if (value === null) return key in NONE_CHOSEN ? null : undefined;
  if (typeof value === 'string' && value.trim() === '') return undefined;
  if (isOneOf(LIMIT_KEYS, key)) {
    const limit = parseLimit(key, typeof value === 'string' ? value : JSON.stringify(value));
    if (limit === undefined) throw new Fault(`${key} is ${quoted(value)}. Write ${formOf(key)}.`);
    return limit;
  }
  const { takes } = PRESET_OPTIONS[key];
  if (takes === 'mapping') {
    const { data, error } = preset.shape.options.shape[key].safeParse(value);
    if (!error) return data;
    const [issue] = error.issues;
    const rule = issue?.code === 'custom' ? issue.message : 'must be pairs of text between { and }';
    throw new Fault(`${key} ${rule}. Correct it.`);
  }
  if (takes === 'switch') return switchOf(key, value);
  if (typeof value !== 'string')
    throw new Fault(`${key} is ${quoted(value)}. Write it as text, in quotation marks.`);
  if (takes === 'text') return value.trim().normalize();
  const choice = parseChoice<string>(takes, value.normalize('NFKC'));
  if (choice === undefined)
    throw new Fault(`${key} is ${quoted(value)}. Write one of ${Object.keys(takes).join(', ')}.`);
  return choice;
}

function switchOf(key: string, value: unknown): boolean {
  const text = typeof value === 'string' ? value.trim() : JSON.stringify(value);
  if (/^(true|yes|y|on|1)$/i.test(text)) return true;
  if (/^(false|no|n|off|0)$/i.test(text)) return false;
  throw new Fault(`${key} is ${quoted(value)}. Write true or false.`);
}

function simplify(key: string): string {
  return key.toLowerCase().replace(/[\s_-]/g, '');
}

function quoted(value: unknown): string {
  const text = JSON.stringify(value);
  return text.length > 60 ? `${text.slice(0, 60)}…` : text;
}
