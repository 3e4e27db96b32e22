import type { DraftEdit, DraftView, SampleChange } from '../../shared/draft-view';
import type { ChosenOptions } from '../../shared/options';
import type { Preset } from '../../shared/presets';
import { call } from '../bridge';
import { Query } from '../stores/query.svelte';
import { Task } from '../stores/task.svelte';
import { Remark } from './remark.svelte';

/** One open draft. Its edits run in turn, so that none overwrites another and Submit comes after them all. */
export class DraftEditor {
  readonly view: Query<DraftView>;
  readonly editing = new Task();
  readonly remark = new Remark();
  #edits: Promise<void> = Promise.resolve();
  #refusals = 0;
  #refusalsAtPress: number | null = null;

  constructor(readonly id: string) {
    this.view = new Query(() => call('drafts:view', { id }), { topics: ['drafts', 'app'] });
  }

  /** An undefined value takes the choice back. */
  readonly choose = (change: ChosenOptions): Promise<void> =>
    this.#edit(() => ({ type: 'options', options: { ...this.view.value?.chosen, ...change } }));

  /** Replaces every option but the name, and the lab, privacy and the sheet's mapping unless the preset has them. */
  readonly usePreset = (preset: Preset | undefined): Promise<void> =>
    this.#edit(() => {
      const { name, lab, codedNames, removeHost, columns, values } = this.view.value?.chosen ?? {};
      return {
        type: 'options',
        options: { lab, codedNames, removeHost, columns, values, ...preset?.options, name },
        join: preset?.join ?? false,
      };
    });

  readonly undo = (): Promise<void> => this.apply({ type: 'undo' });

  readonly changeSamples = (changes: SampleChange[]): Promise<void> =>
    this.#edit(() => ({ type: 'samples', changes }));

  readonly apply = (edit: DraftEdit): Promise<void> => this.#edit(() => edit);

  async importSheet(): Promise<void> {
    await this.editing.run(async () => {
      const [path] = await call('drafts:pick', { kind: 'sheet' });
      if (path) await this.apply({ type: 'import-sheet', path });
    });
  }

  async saveTemplate(): Promise<void> {
    await this.#edits;
    await this.editing.run(async () => {
      const path = await call('drafts:save-template', { id: this.id });
      if (path) this.remark.say({ text: `Saved ${path}. Fill it in, then drop it here.` });
    });
  }

  /** A press saves the field being left, and that can be refused before the press becomes a click. */
  readonly notePress = (): void => {
    this.#refusalsAtPress = this.#refusals;
  };

  /** The version of the plan once every edit is saved. Null when one was refused, as the draft is then not what was meant. */
  async settled(): Promise<string | null> {
    const seen = this.#refusalsAtPress ?? this.#refusals;
    this.#refusalsAtPress = null;
    await this.#edits;
    if (this.#refusals > seen) return null;
    return this.view.value?.version ?? null;
  }

  #edit(describe: () => DraftEdit): Promise<void> {
    this.#edits = this.#edits.then(async () => {
      await this.editing.run(async () => {
        this.remark.clear();
        this.view.set(await call('drafts:edit', { id: this.id, edit: describe() }));
      });
      if (this.editing.error !== null) this.#refusals += 1;
    });
    return this.#edits;
  }
}
