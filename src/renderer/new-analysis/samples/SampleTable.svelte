<script lang="ts">
  import type { DraftView, SampleView } from '../../../shared/draft-view';
  import VirtualTable from '../../components/VirtualTable.svelte';
  import type { Yields } from '../statistics/yields';
  import { CONTROL_COLUMN, NAME_COLUMN, POSITIVE_COLUMN } from './columns';
  import type { Grid } from './grid.svelte';
  import SampleCells from './SampleCells.svelte';

  const TICKS_WIDTH = 72;
  const BARCODE_WIDTH = 78;
  const READS_WIDTH = 84;
  const CODE_WIDTH = 136;
  const HOST_WIDTH = 74;
  const FILES_WIDTH = 62;
  const LETTER_WIDTH = 7.2;
  const WIDEST_NAME = 400;

  type Row = SampleView | DraftView['missing'][number];
  type Props = {
    grid: Grid;
    missing: DraftView['missing'];
    protection: DraftView['protection'];
    yields: Yields;
    show: (sample: SampleView) => void;
  };
  const { grid, missing, protection, yields, show }: Props = $props();

  const { samples, selected, valueColumns, mixed } = $derived(grid);
  const rows = $derived<Row[]>([...samples, ...missing]);
  const hasReads = (row: Row): row is SampleView => 'fileCount' in row;
  const barcodes = $derived(rows.some(({ barcode, name }) => barcode !== null && barcode !== name));
  const codes = $derived(protection.codedNames);
  const host = $derived(protection.host !== null);
  // Names often differ only at their ends, so the column grows to show them whole.
  const longestName = $derived(rows.reduce((most, { name }) => Math.max(most, name.length), 0));
  const frozenWidth = $derived(
    TICKS_WIDTH + Math.min(WIDEST_NAME, Math.max(NAME_COLUMN.width, longestName * LETTER_WIDTH + 44)),
  );
  const width = $derived(
    [CONTROL_COLUMN, POSITIVE_COLUMN, ...valueColumns].reduce(
      (sum, column) => sum + column.width,
      frozenWidth +
        (codes ? CODE_WIDTH : 0) +
        (host ? 2 * HOST_WIDTH : 0) +
        (barcodes ? BARCODE_WIDTH : 0) +
        (mixed ? 0 : READS_WIDTH + FILES_WIDTH),
    ),
  );
</script>

<svelte:document onkeydown={grid.onkeydown} onpaste={grid.onpaste} />

<VirtualTable
  label="Samples"
  {rows}
  {width}
  {frozenWidth}
  marked={(row: Row) => hasReads(row) && grid.isSelected(row)}
>
  {#snippet head()}
    <th class="frozen">
      <div class="lead">
        <input
          type="checkbox"
          aria-label="Select all samples"
          checked={selected.length > 0 && selected.length === samples.length}
          indeterminate={selected.length > 0 && selected.length < samples.length}
          onchange={(event) => {
            grid.selectAll(event.currentTarget.checked);
          }}
        />
        <span>Send</span>
        <span>{NAME_COLUMN.label}</span>
      </div>
    </th>
    {#if codes}<th style:width="{CODE_WIDTH}px">Code</th>{/if}
    {#if barcodes}<th style:width="{BARCODE_WIDTH}px">Barcode</th>{/if}
    <!-- A mixed run's three columns need the room; Statistics has these too. -->
    {#if !mixed}<th class="figure" style:width="{READS_WIDTH}px">{host ? 'Reads in' : 'Reads'}</th>{/if}
    {#if host}<th class="figure" style:width="{HOST_WIDTH}px">Removed</th>
      <th class="figure" style:width="{HOST_WIDTH}px">To send</th>{/if}
    {#if !mixed}<th class="centred" style:width="{FILES_WIDTH}px">Files</th>{/if}
    <th class="centred" style:width="{CONTROL_COLUMN.width}px">{CONTROL_COLUMN.label}</th>
    <th class="centred" style:width="{POSITIVE_COLUMN.width}px">{POSITIVE_COLUMN.label}</th>
    {#each valueColumns as { id, label, width, unsent } (id)}
      <th
        style:width="{width}px"
        title={unsent ? `${label} is not sent: the lab has not enabled it.` : label}
      >
        <div class={['label', { clipped: unsent }]}>{label}</div>
        {#if unsent}<div class="label unsent">Not sent</div>{/if}
      </th>
    {/each}
  {/snippet}
  {#snippet cells(sample: Row)}
    {#if hasReads(sample)}
      <SampleCells {grid} {sample} {barcodes} {codes} {host} {yields} {show} />
    {:else}
      <td class="frozen muted"><div class="clipped missing" title={sample.name}>{sample.name}</div></td>
      {#if codes}<td></td>{/if}
      {#if barcodes}<td class="muted small clipped">{sample.barcode}</td>{/if}
      <td class="small unsent" colspan={(mixed ? 2 : 4) + (host ? 2 : 0) + valueColumns.length}>
        Not sent. It has no reads.
      </td>
    {/if}
  {/snippet}
</VirtualTable>

<style>
  .lead {
    display: grid;
    grid-template-columns: 16px 38px auto;
    align-items: center;
    gap: 8px;
    padding-left: 6px;
  }
  .centred {
    text-align: center;
  }
  .missing {
    padding-left: 76px;
    font-size: 13px;
  }
  .label {
    padding-left: 6px;
  }
  .unsent {
    color: var(--warning);
    font-weight: 400;
  }
</style>
