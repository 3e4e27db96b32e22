import { resolve } from 'node:path';
import { z } from 'zod';
import {
  isEmptyPreset,
  keyOfPreset,
  preset,
  sameChoices,
  type Preset,
  type PresetImport,
  type PresetView,
} from '../../shared/presets';
import type { PolicyRule } from '../../shared/settings';
import { json } from '../ledger/columns';
import type { Ledger } from '../ledger/ledger';
import { lockedFailure, type MachinePolicy } from '../settings/machine-policy';
import { Emitter } from '../support/emitter';
import { Failure } from '../support/errors';
import { saveExport } from '../support/export-file';
import { presetsText, readPresets } from './presets-file';

const row = z.object({ preset: json(preset) }).transform((found) => found.preset);
const quoted = (presets: Preset[]): string => presets.map(({ name }) => `“${name}”`).join(', ');
const lockedPreset = ({ name }: Preset): Failure => lockedFailure('preset-locked', `The preset “${name}”`);

/** The named sets of options, from the ledger and the machine's policy. A name is the same in any case. */
export class Presets {
  readonly changed = new Emitter();

  constructor(
    private readonly ledger: Ledger,
    private readonly policy: MachinePolicy,
    /** The paths of the watched folders that use a preset. */
    private readonly foldersUsing: (name: string) => string[],
  ) {}

  list(): PresetView[] {
    return this.inForce().map((own) => ({ ...own, folders: this.foldersUsing(own.name) }));
  }

  find(name: string): Preset | null {
    return this.all().find((own) => keyOfPreset(own.name) === keyOfPreset(name)) ?? null;
  }

  get(name: string): Preset {
    const found = this.find(name);
    if (found) return found;
    const all = this.all();
    const known = all.length > 0 ? `Choose one of ${quoted(all)}.` : 'None is saved yet.';
    throw new Failure('unknown-preset', `There is no preset called “${name}”. ${known}`, 'input');
  }

  save(input: Preset, { replace }: { replace: boolean }): Preset {
    const { data, error } = preset.safeParse(input);
    if (!data) {
      const faults = error.issues.map(
        ({ path, message }) => `The preset’s ${String(path.at(-1))} ${message}.`,
      );
      throw new Failure('bad-preset', faults.join(' '), 'input');
    }
    if (isEmptyPreset(data))
      throw new Failure(
        'bad-preset',
        'A preset needs at least one option. Choose one, then save it.',
        'input',
      );
    this.store([data], replace);
    return this.get(data.name);
  }

  remove(name: string): Preset {
    const removed = this.ledger.durably(() => {
      const found = this.get(name);
      const rule = this.ruleOf(found);
      if (rule === 'locked') throw lockedPreset(found);
      if (rule === 'default') {
        const message = `The preset “${found.name}” is from your administrator. You can change it, but not delete it.`;
        throw new Failure('preset-locked', message, 'input');
      }
      const folders = this.foldersUsing(found.name);
      if (folders.length > 0) {
        const message = `The preset “${found.name}” cannot be deleted while a watched folder uses it. First change or remove ${folders.join(', ')}.`;
        throw new Failure('preset-in-use', message, 'input');
      }
      this.ledger.run('DELETE FROM presets WHERE key = ?', keyOfPreset(name));
      this.ledger.record({ type: 'preset-removed', data: found });
      return found;
    });
    this.changed.emit();
    return removed;
  }

  /** All of them, unless some are named. */
  async export(given: string, names: string[] = []): Promise<{ path: string; presets: string[] }> {
    const chosen = names.map((name) => this.get(name).name);
    const presets = this.all().filter(({ name }) => names.length === 0 || chosen.includes(name));
    if (presets.length === 0)
      throw new Failure('no-presets', 'There is no preset to export. Save one first.', 'input');
    const path = await saveExport('presets', given, presetsText(presets));
    return { path, presets: presets.map(({ name }) => name) };
  }

  async import(given: string, { replace }: { replace: boolean }): Promise<PresetImport> {
    const path = resolve(given);
    return this.store(await readPresets(path), replace, path);
  }

  private all(): Preset[] {
    return this.inForce().map(({ name, options, join }) => ({ name, options, join }));
  }

  /** Of one name, a locked preset hides a person's own, and that hides a default. */
  private inForce(): Omit<PresetView, 'folders'>[] {
    const given = (rule: PolicyRule) => this.policy.current.presets.filter(({ policy }) => policy === rule);
    const saved = this.ledger.all(row, 'SELECT preset FROM presets').map((own) => ({ ...own, policy: null }));
    const byKey = new Map(
      [...given('default'), ...saved, ...given('locked')].map((own) => [keyOfPreset(own.name), own]),
    );
    return [...byKey].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, own]) => own);
  }

  private ruleOf({ name }: Preset): PolicyRule | null {
    return this.inForce().find((own) => own.name === name)?.policy ?? null;
  }

  /** All or nothing. */
  private store(presets: Preset[], replace: boolean, file?: string): PresetImport {
    const outcome: PresetImport = { added: [], replaced: [], unchanged: [] };
    this.ledger.durably(() => {
      const clashes = presets.flatMap((own) => {
        const before = this.find(own.name);
        return before && !sameChoices(before, own) ? [before] : [];
      });
      const locked = clashes.find((own) => this.ruleOf(own) === 'locked');
      if (locked) throw lockedPreset(locked);
      if (clashes.length > 0 && !replace) throw this.clash(clashes, file);
      for (const own of presets) {
        const before = this.find(own.name);
        // Folders know a preset by the name that it was first given.
        const after = { ...own, name: before?.name ?? own.name };
        const kind = !before ? 'added' : sameChoices(before, own) ? 'unchanged' : 'replaced';
        outcome[kind].push(after.name);
        if (kind === 'unchanged') continue;
        this.ledger.run(
          'INSERT OR REPLACE INTO presets VALUES (?, ?)',
          keyOfPreset(own.name),
          JSON.stringify(after),
        );
        this.ledger.record({
          type: before ? 'preset-changed' : 'preset-added',
          data: { ...after, before: before ?? undefined, file },
        });
      }
    });
    this.changed.emit();
    return outcome;
  }

  private clash(presets: Preset[], file?: string): Failure {
    const folders = presets.flatMap(({ name }) => this.foldersUsing(name));
    const [verb, them] = presets.length > 1 ? ['are', 'them'] : ['is', 'it'];
    const sentences = [
      file && `Nothing was imported from ${file}.`,
      `${quoted(presets)} ${verb} already saved with other options.`,
      folders.length > 0 && `A change also reaches ${folders.join(', ')}.`,
      `Use another name, or replace ${them}.`,
    ];
    return new Failure('preset-exists', sentences.filter(Boolean).join(' '), 'input');
  }
}
