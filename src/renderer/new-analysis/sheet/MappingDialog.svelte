<!-- Which column is which, with the sheet's own rows on show; then what its own words mean. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { DraftView } from '../../../shared/draft-view';
  import { plural } from '../../../shared/format';
  import { keyOfPreset, PRESET_NAME_LIMIT, presetOfRun, type PresetView } from '../../../shared/presets';
  import { FIELD_LABELS, type SheetTable } from '../../../shared/sheet-mapping';
  import Button from '../../components/Button.svelte';
  import Field from '../../components/Field.svelte';
  import { modal } from '../../components/modal';
  import TaskError from '../../components/TaskError.svelte';
  import { Task } from '../../stores/task.svelte';
  import type { DraftEditor } from '../draft-editor';
  import { meaningsFor, objectionTo, over, presetFor, saveMapping } from './answers';

  type Props = {
    draft: DraftView;
    table: SheetTable;
    editor: DraftEditor;
    presets: PresetView[];
    close: () => void;
  };
  const { draft, table, editor, presets, close }: Props = $props();
  const id = $props.id();
  const task = new Task();

  const own = $derived(presets.filter(({ policy }) => policy === null));
  const firstPreset = () => (draft.run && presetOfRun(draft.run.folder, own)) ?? presetFor(table, own);
  const wordsOf = ({ words }: SheetTable) => words.map((word) => ({ ...word, value: word.value ?? '' }));

  const columns = $state(untrack(() => table.columns.map((column) => ({ ...column }))));
  let words = $state(untrack(() => wordsOf(table)));
  let step = $state(untrack(() => table.asks ?? 'columns'));
  let presetName = $state(untrack(() => firstPreset()?.name ?? 'Our worksheet'));

  const objection = $derived(
    columns.some(({ isFixed }) => isFixed) ? null : objectionTo(columns.map(({ field }) => field)),
  );
  const isAnswered = $derived(
    step === 'columns' ? objection === null : words.every(({ value }) => value !== ''),
  );
  const shownRows = $derived(columns[0]?.cells.map((_, row) => row) ?? []);

  const answer = () =>
    task.run(async () => {
      const fields = columns
        .filter(({ isFixed }) => !isFixed)
        .map(({ heading, field }) => [heading, field] as const);
      const meanings = words
        .filter(({ value }) => value !== '')
        .map(({ text, value }) => [text, value] as const);
      const mapping = {
        columns: Object.fromEntries(fields),
        values: over(draft.chosen.values, Object.fromEntries(meanings)),
      };
      await editor.choose(mapping);
      words = wordsOf(editor.view.value?.sheetTable ?? table);
      if (step === 'columns' && words.length > 0) {
        step = 'values';
        return;
      }
      const existing = presets.find(({ name }) => keyOfPreset(name) === keyOfPreset(presetName));
      if (presetName.trim() !== '') await saveMapping(presetName, existing, mapping);
      close();
    });
</script>

<dialog {@attach modal} aria-labelledby={id} onclose={close}>
  <div class="stack">
    {#if step === 'columns'}
      <h2 {id}>Which column is which?</h2>
      <p>
        The sample name goes to the service, so choose an accession or specimen number, not a patient’s name.
        Other information is sent only if your lab has enabled it.
      </p>
      <div class="rows">
        <table aria-label="The sheet’s first rows">
          <thead>
            <tr>
              {#each columns as column, at (at)}
                <th>
                  <label class="stack heading">
                    <span class="name">{column.heading}</span>
                    <select
                      aria-label="What {column.heading} holds"
                      disabled={column.isFixed}
                      bind:value={column.field}
                    >
                      {#each Object.entries(FIELD_LABELS) as [value, label] (value)}
                        <option {value}>{column.isFixed ? 'The instrument’s own' : label}</option>
                      {/each}
                    </select>
                  </label>
                </th>
              {/each}
            </tr>
          </thead>
          <tbody>
            {#each shownRows as row (row)}
              <tr>
                {#each columns as { cells }, at (at)}<td class="small name">{cells[row]}</td>{/each}
              </tr>
            {/each}
          </tbody>
        </table>
      </div>
      <p class="muted small" role="status">
        {objection ?? `The sheet has ${plural(table.rowCount, 'row')}.`}
      </p>
    {:else}
      <h2 {id}>What do these words mean?</h2>
      <div class="rows">
        <table aria-label="The sheet’s own words">
          <tbody>
            {#each words as word (word.text)}
              <tr>
                <th scope="row" class="name">{word.text}</th>
                <td class="muted small">{plural(word.rows, 'row')}</td>
                <td>
                  <select aria-label="What {word.text} means" bind:value={word.value}>
                    <option value="">Choose…</option>
                    {#each meaningsFor(word) as [value, label] (value)}<option {value}>{label}</option>{/each}
                  </select>
                </td>
              </tr>
            {/each}
          </tbody>
        </table>
      </div>
    {/if}
    <Field
      label="Remember in the preset"
      hint="Later drops, and watched folders with this preset, read the sheet this way. Leave it empty to save nothing."
    >
      {#snippet children(control)}
        <input
          {...control}
          type="text"
          list="{id}-presets"
          maxlength={PRESET_NAME_LIMIT}
          bind:value={presetName}
        />
        <datalist id="{id}-presets">
          {#each own as { name } (name)}<option value={name}></option>{/each}
        </datalist>
      {/snippet}
    </Field>
    <TaskError {task} />
    <div class="row buttons">
      {#if step === 'values'}<Button variant="quiet" onclick={() => (step = 'columns')}>
          Back to the columns
        </Button>{/if}
      <Button onclick={close}>Cancel</Button>
      <Button variant="primary" disabled={!isAnswered || task.busy} onclick={answer}>
        {step === 'columns' ? 'Use these columns' : 'Use these words'}
      </Button>
    </div>
  </div>
</dialog>

<style>
  dialog {
    width: 900px;
    font-size: 14px;
  }
  .rows {
    max-height: 300px;
    overflow: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }
  .stack {
    grid-template-columns: minmax(0, 1fr);
  }
  .heading {
    gap: 4px;
    min-width: 150px;
  }
</style>
