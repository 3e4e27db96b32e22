<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import type { SampleView } from '../../../shared/draft-view';
  import { plural } from '../../../shared/format';
  import { NAME_LIMIT } from '../../../shared/options';
  import { describeHostCounts, readsSentOf } from '../../../shared/outgoing';
  import Button from '../../components/Button.svelte';
  import Checkbox from '../../components/Checkbox.svelte';
  import Select from '../../components/Select.svelte';
  import TextInput from '../../components/TextInput.svelte';
  import { formatCompact } from '../../wording';
  import ReadCount from '../statistics/ReadCount.svelte';
  import type { Yields } from '../statistics/yields';
  import {
    CONTROL_COLUMN,
    NAME_COLUMN,
    POSITIVE_COLUMN,
    type Choice,
    type Column,
    type Fields,
  } from './columns';
  import type { Grid } from './grid.svelte';

  type Props = {
    grid: Grid;
    sample: SampleView;
    barcodes: boolean;
    codes: boolean;
    host: boolean;
    yields: Yields;
    show: (sample: SampleView) => void;
  };
  const { grid, sample, barcodes, codes, host, yields, show }: Props = $props();

  const { id, name, excluded, problem } = $derived(sample);

  async function change(fields: Fields | null) {
    if (fields) await grid.editor.changeSamples([{ id, ...fields }]);
  }

  const cellOf = (column: Column) => ({
    'data-column': column.id,
    onfocus: ({ currentTarget }: { currentTarget: HTMLInputElement | HTMLSelectElement }) => {
      grid.enter(sample, column, currentTarget);
    },
  });

  /** A lab that a sheet named and the account does not have still has to be seen. */
  const including = (choices: Choice[], value: string) =>
    !value || choices.some((choice) => choice.value === value)
      ? choices
      : [...choices, { value, label: value }];
  const files = $derived(
    sample.paired && sample.fileCount === 2
      ? '1 pair'
      : sample.fileCount < 100
        ? plural(sample.fileCount, 'file')
        : String(sample.fileCount),
  );
</script>

<td class="frozen">
  <div class={['lead', { excluded }]}>
    <input
      type="checkbox"
      aria-label="Select {name}"
      data-column="select"
      checked={grid.isSelected(sample)}
      onclick={(event) => {
        grid.select(id, event.currentTarget.checked, event.shiftKey);
      }}
    />
    <Checkbox
      role="switch"
      aria-label="Send {name}"
      data-column="send"
      checked={!excluded}
      save={(send: boolean) => change({ excluded: !send })}
    />
    <TextInput
      {...cellOf(NAME_COLUMN)}
      aria-label="Name of {name}"
      title={name}
      maxlength={NAME_LIMIT}
      disabled={excluded}
      value={name}
      save={(text: string) => change(NAME_COLUMN.parse(text))}
    />
    {#if problem}
      <span class="problem tone-{problem.severity}">
        <Button
          variant="quiet"
          icon={problem.severity === 'error' ? CircleAlert : TriangleAlert}
          aria-label="Problem with {name}: {problem.message}"
          onclick={() => {
            show(sample);
          }}
        />
      </span>
    {/if}
  </div>
</td>
{#if codes}<td class="muted small clipped" title={sample.remoteName}>{sample.remoteName}</td>{/if}
{#if barcodes}<td class="muted small clipped" title={sample.barcode}>{sample.barcode}</td>{/if}
{#if excluded}
  <td class="muted small" colspan={(grid.mixed ? 2 : 4) + (host ? 2 : 0) + grid.valueColumns.length}>
    <button
      type="button"
      class="reason clipped"
      title={sample.exclusionReason}
      onclick={() => {
        show(sample);
      }}
    >
      Not sent. {sample.exclusionReason}
    </button>
  </td>
{:else}
  {#if !grid.mixed}<td><ReadCount {sample} {yields} /></td>{/if}
  {#if host}
    {const counts = $derived(sample.hostCounts)}
    {#each [counts?.readsRemoved, counts ? readsSentOf(counts) : undefined] as reads, at (at)}
      <td class="small figure" title={counts ? describeHostCounts(counts) : 'Not counted yet'}>
        {reads === undefined ? '–' : formatCompact(reads)}
      </td>
    {/each}
  {/if}
  {#if !grid.mixed}
    <td class="centred files small">
      <Button
        variant="quiet"
        aria-label="{files} of {name}"
        data-column="files"
        onclick={() => {
          show(sample);
        }}
      >
        {files}
      </Button>
    </td>
  {/if}
  <td class="centred">
    <Checkbox
      {...cellOf(CONTROL_COLUMN)}
      aria-label="{name} is a negative control"
      checked={sample.negativeControl}
      save={(negativeControl: boolean) => change({ negativeControl })}
    />
  </td>
  <td class="centred">
    <Checkbox
      {...cellOf(POSITIVE_COLUMN)}
      aria-label="{name} is a positive control"
      checked={sample.positiveControl}
      save={(positiveControl: boolean) => change({ positiveControl })}
    />
  </td>
  {#each grid.valueColumns as column (column.id)}
    {const value = $derived(column.read(sample))}
    <td class={['value small', { muted: !value || column.unsent }]}>
      {#if column.choices}
        {const inherited = $derived(column.inherited?.(sample))}
        <Select
          {...cellOf(column)}
          aria-label="{column.label} of {name}"
          choices={including(column.choices, value)}
          blank={inherited ? `(${inherited})` : '–'}
          title={column.choices.find((choice) => choice.value === value)?.label ?? inherited}
          {value}
          save={(choice?: string) => change(column.parse(choice ?? ''))}
        />
      {:else}
        <TextInput
          {...cellOf(column)}
          aria-label="{column.label} of {name}"
          title={value}
          {value}
          save={(text: string) => change(column.parse(text))}
        />
      {/if}
    </td>
  {/each}
{/if}

<style>
  .lead {
    display: flex;
    align-items: center;
    padding-left: 6px;
  }
  .centred {
    text-align: center;
  }
  .files :global(button) {
    padding: 0 2px;
  }
  .problem {
    --accent: var(--tone);
    display: flex;
  }
  .problem :global(button) {
    padding: 0;
  }
  .reason {
    display: block;
    max-width: 100%;
  }
  td :global(:is(input[type='text'], select)) {
    padding-inline: 5px;
    border-color: var(--line);
    border-radius: 4px;
    outline-offset: -1px;
  }
  td :global(select) {
    padding-inline: 1px;
  }
  .lead :global(input[type='text']:not(:hover, :focus)),
  .excluded :global(input[type='text']) {
    border-color: transparent;
    background: none;
  }
  .lead :global(input[type='text']) {
    font-size: 13px;
  }
  .lead.excluded :global(input[type='text']) {
    color: var(--muted);
    text-decoration: line-through;
  }
  .lead :global([role='switch']) {
    margin: 0 11px;
  }
</style>
