<script lang="ts">
  import type { DraftView, SampleView } from '../../../shared/draft-view';
  import VirtualTable from '../../components/VirtualTable.svelte';
  import { FIGURES, PLOTS } from './figures';
  import Plot from './Plot.svelte';
  import YieldChart from './YieldChart.svelte';
  import type { Yields } from './yields';

  type Props = { draft: DraftView; yields: Yields; show: (sample: SampleView) => void };
  const { draft, yields, show }: Props = $props();

  const { samples } = $derived(yields);
</script>

{#if samples.some(({ stats }) => stats)}<YieldChart {yields} limits={draft.chosen} />{/if}
<VirtualTable label="Statistics" rows={samples} width={680}>
  {#snippet head()}
    <th><span class="sample">Sample</span></th>
    {#each FIGURES as { label, width } (label)}<th class="right" style:width="{width}px">{label}</th>{/each}
    {#each PLOTS as { label } (label)}<th class="plot"><div>{label}</div></th>{/each}
  {/snippet}
  {#snippet cells(sample: SampleView)}
    {const { name, stats, negativeControl, positiveControl } = $derived(sample)}
    <th class="small" scope="row">
      <button
        type="button"
        class="sample"
        data-column="name"
        title={name}
        onclick={() => {
          show(sample);
        }}
      >
        <span class="clipped start"><bdi>{name}</bdi></span>
        {#if negativeControl || positiveControl}<span class="muted">Control</span>{/if}
        {#if yields.hasFailed(sample)}<strong class="failed">
            Failed
          </strong>{:else if yields.isLow(sample)}<strong>Low</strong>{/if}
      </button>
    </th>
    {#if stats}
      {#each FIGURES as { label, of } (label)}<td class="small figure">{of(stats)}</td>{/each}
      {#each PLOTS as { key, label } (key)}<td class="plot">
          <div><Plot {label} histogram={stats[key]} /></div>
        </td>{/each}
    {:else}
      <td class="small muted" colspan={FIGURES.length + PLOTS.length}>
        {draft.checking ? 'Being counted…' : 'Could not be counted'}
      </td>
    {/if}
  {/snippet}
</VirtualTable>

<style>
  .sample {
    display: flex;
    gap: 6px;
    max-width: 100%;
    padding: 0 0 0 10px;
    white-space: nowrap;
  }
  /* Names differ at their ends, so it is the start that is cut. */
  .start {
    direction: rtl;
  }
  strong {
    color: var(--warning);
  }
  .failed {
    color: var(--error);
  }
  .right {
    text-align: right;
  }
  .plot {
    width: 84px;
  }
  .plot div {
    padding-inline: 8px 4px;
  }
</style>
