import { SvelteSet } from 'svelte/reactivity';
import type { DraftView, SampleView } from '../../../shared/draft-view';
import { plural } from '../../../shared/format';
import type { DraftEditor } from '../draft-editor';
import { editCells, pasteBlock, rowsToFill, type CellEdits } from './cell-edits';
import {
  CONTROL_COLUMN,
  metadataColumn,
  mixedColumns,
  NAME_COLUMN,
  POSITIVE_COLUMN,
  type Column,
} from './columns';

type GridInputs = () => { draft: DraftView; labs: { id: string; name: string }[] };
type Control = HTMLInputElement | HTMLSelectElement;

/** The table of samples as a spreadsheet: its columns, the selected rows and the current cell. */
export class Grid {
  readonly #ids = new SvelteSet<string>();
  #anchor: string | null = null;
  #mixedWanted = $state(false);
  #current = $state.raw<{ sampleId: string; column: Column; control: Control } | null>(null);

  readonly #mixedColumns: Column[];
  readonly samples: SampleView[];
  readonly selected: SampleView[];
  readonly mixed: boolean;
  /** The columns after the name and the controls. */
  readonly valueColumns: Column[];

  constructor(
    readonly editor: DraftEditor,
    source: GridInputs,
  ) {
    this.#mixedColumns = $derived(mixedColumns(source().draft, source().labs));
    this.samples = $derived(source().draft.samples);
    this.selected = $derived(this.samples.filter(({ id }) => this.#ids.has(id)));
    this.mixed = $derived(
      this.#mixedWanted || this.samples.some((sample) => this.#mixedColumns.some(({ read }) => read(sample))),
    );
    this.valueColumns = $derived([
      ...(this.mixed ? this.#mixedColumns : []),
      ...source().draft.metadataColumns.map(metadataColumn),
    ]);
  }

  get settableColumns(): Column[] {
    return [...this.#mixedColumns, ...this.valueColumns.filter(({ choices }) => !choices)];
  }

  get canFill(): boolean {
    return this.valueColumns.some(({ id }) => id === this.#current?.column.id);
  }

  readonly isSelected = ({ id }: SampleView): boolean => this.#ids.has(id);

  /** With `range`, every row from the last one clicked follows. */
  select(id: string, on: boolean, range: boolean): void {
    const ids = this.samples.map((sample) => sample.id);
    const here = ids.indexOf(id);
    const there = range && this.#anchor && ids.includes(this.#anchor) ? ids.indexOf(this.#anchor) : here;
    for (const each of ids.slice(Math.min(here, there), Math.max(here, there) + 1)) {
      if (on) this.#ids.add(each);
      else this.#ids.delete(each);
    }
    this.#anchor = id;
  }

  selectAll(on: boolean): void {
    this.#ids.clear();
    if (on) for (const { id } of this.samples) this.#ids.add(id);
  }

  enter(sample: SampleView, column: Column, control: Control): void {
    this.#current = { sampleId: sample.id, column, control };
  }

  /** Switching it off takes the samples' own values away, since hidden values would still split the run. */
  async setMixed(on: boolean): Promise<void> {
    this.#mixedWanted = on;
    const cells = this.samples.flatMap((sample) =>
      this.#mixedColumns.filter(({ read }) => read(sample)).map((column) => ({ sample, column, text: '' })),
    );
    if (!on && cells.length > 0) await this.#apply('Cleared', editCells(cells));
  }

  set(column: Column, text: string, samples = this.selected, verb = 'Set'): Promise<void> {
    return this.#apply(verb, editCells(samples.map((sample) => ({ sample, column, text }))));
  }

  async fillDown(): Promise<void> {
    const from = this.samples.find(({ id }) => id === this.#current?.sampleId);
    if (!this.#current || !from || !this.canFill) return;
    const { column, control } = this.#current;
    const rows = rowsToFill(this.samples, from, column, this.selected);
    saveTyping(control);
    if (rows.length > 0) await this.set(column, control.value, rows, 'Filled');
    else
      this.editor.remark.say({
        text: 'Nothing to fill.',
        unused: ['To overwrite cells, select their rows first.'],
      });
  }

  /** Ctrl+D, or ⌘D, in a cell. */
  readonly onkeydown = (event: KeyboardEvent): void => {
    if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== 'd') return;
    if (event.target !== this.#current?.control) return;
    event.preventDefault();
    void this.fillDown();
  };

  readonly onpaste = (event: ClipboardEvent): void => {
    const text = event.clipboardData?.getData('text/plain');
    if (!text || this.#current?.control !== document.activeElement) return;
    const { sampleId, column, control } = this.#current;
    if (control.type === 'text' && !/[\t\r\n]/.test(text)) return;
    event.preventDefault();
    saveTyping(control);
    const columns = [NAME_COLUMN, CONTROL_COLUMN, POSITIVE_COLUMN, ...this.valueColumns];
    const edits = pasteBlock(
      text,
      this.samples.slice(this.samples.findIndex(({ id }) => id === sampleId)),
      columns.slice(columns.findIndex(({ id }) => id === column.id)),
    );
    void this.#apply('Pasted', edits);
  };

  async #apply(verb: string, { changes, unused }: CellEdits): Promise<void> {
    const { editor } = this;
    if (changes.length > 0) await editor.changeSamples(changes);
    if (editor.editing.error) return;
    editor.remark.say({
      text: `${verb} ${plural(changes.length, 'value')}.`,
      unused,
    });
  }
}

/** A field saves when it is left. */
function saveTyping(control: Control): void {
  control.blur();
  control.focus();
}
