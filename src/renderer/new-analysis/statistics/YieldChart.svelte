<!-- Yield across the samples. A failed sample has no bar to speak of, so a mark stands over it. -->
<script lang="ts">
  import type { SampleView } from '../../../shared/draft-view';
  import { firstFew, formatCount } from '../../../shared/format';
  import type { Limits } from '../../../shared/limits';
  import { formatQuality } from '../../../shared/yields';
  import { formatBases, formatCompact } from '../../wording';
  import type { Yields } from './yields';

  const HEIGHT = 96;
  const MARK_ROOM = 14;
  const NAMED = 8;
  const LABELLED = 12;
  const MEASURES = [
    { key: 'reads', label: 'Reads', limit: 'minReads', format: formatCompact },
    { key: 'bases', label: 'Bases', limit: 'minBases', format: formatBases },
    { key: 'meanQuality', label: 'Quality', limit: 'minQuality', format: formatQuality },
  ] as const;

  const { yields, limits }: { yields: Yields; limits: Limits } = $props();
  let picked = $state.raw<(typeof MEASURES)[number]>();

  const { samples } = $derived(yields);
  const measure = $derived(picked ?? MEASURES.find(({ limit }) => limits[limit]) ?? MEASURES[0]);
  const minimum = $derived(limits[measure.limit] ?? 0);
  const maximum = $derived(measure.key === 'reads' ? limits.maxControlReads : undefined);
  const amountOf = ({ stats }: SampleView) => stats?.[measure.key] ?? 0;
  const highest = $derived(samples.reduce((most, sample) => Math.max(most, amountOf(sample)), 0));
  const topOf = (amount: number) =>
    HEIGHT - Math.max(2, (amount / Math.max(1, highest, minimum, maximum ?? 0)) * (HEIGHT - MARK_ROOM));
  const across = (columns: number) => `${String((columns / samples.length) * 100)}%`;

  const failed = $derived(samples.filter(yields.hasFailed));
  // Samples that failed a limit other than the one shown. Their bars look fine, so the caption names them.
  const failedOtherwise = $derived(
    failed.filter((sample) => (sample.negativeControl ? maximum === undefined : amountOf(sample) >= minimum)),
  );
  const low = $derived(samples.filter((sample) => yields.isLow(sample) && !yields.hasFailed(sample)));
  const namesOf = (some: SampleView[]) =>
    firstFew(
      some.map(({ name }) => name),
      NAMED,
    );

  /** Top to bottom. A control that fails has both of its marks. */
  function marksOf(sample: SampleView): string[] {
    const state = yields.hasFailed(sample) ? ['✕'] : yields.isLow(sample) ? ['▼'] : [];
    return [...(sample.negativeControl ? ['●'] : sample.positiveControl ? ['◆'] : []), ...state];
  }
</script>

<figure class="small">
  <figcaption class="row">
    <div role="group" aria-label="What the chart shows">
      {#each MEASURES as own (own.key)}
        <button type="button" aria-pressed={own === measure} onclick={() => (picked = own)}>
          {own.label}
        </button>
      {/each}
    </div>
    <span class="muted grow">
      highest {measure.format(highest)}{#if minimum > 0}, minimum {measure.format(minimum)} (line){:else if measure.key === 'reads'},
        median {formatCompact(yields.median)} (dashed){/if}
    </span>
    <span class="control">
      ● Negative control{maximum === undefined ? '' : `, maximum ${formatCompact(maximum)} (dash)`}
    </span>
    {#if samples.some(({ positiveControl }) => positiveControl)}<span class="control">
        ◆ Positive control
      </span>{/if}
    {#if low.length > 0}<span class="low">▼ Low</span>{/if}
    {#if failed.length > 0}<span class="failed">✕ Failed</span>{/if}
  </figcaption>
  <svg role="img" aria-label="{measure.label} per sample; the table below has the figures" height={HEIGHT}>
    {#each samples as sample, index (sample.id)}
      {#if sample.stats}
        {const top = $derived(topOf(amountOf(sample)))}
        {const marks = $derived(marksOf(sample))}
        <g
          class={{
            control: sample.negativeControl || sample.positiveControl,
            low: yields.isLow(sample),
            failed: yields.hasFailed(sample),
          }}
        >
          <title>
            {sample.name}: {measure.key === 'meanQuality'
              ? measure.format(amountOf(sample))
              : `${formatCount(amountOf(sample))} ${measure.key}`}
          </title>
          <rect x={across(index + 0.1)} y={top} width={across(0.8)} height={HEIGHT - top} />
          {#each marks as mark, at (mark)}
            <text x={across(index + 0.5)} y={top - 3 - 11 * (marks.length - 1 - at)}>{mark}</text>
          {/each}
          {#if sample.negativeControl && maximum !== undefined}
            <line
              class="limit"
              x1={across(index - 0.2)}
              x2={across(index + 1.2)}
              y1={topOf(maximum)}
              y2={topOf(maximum)}
            />
          {/if}
        </g>
      {/if}
    {/each}
    {#if minimum > 0}
      <line class="limit" x2="100%" y1={topOf(minimum)} y2={topOf(minimum)} />
    {:else if measure.key === 'reads'}
      <line x2="100%" y1={topOf(yields.median)} y2={topOf(yields.median)} />
    {/if}
  </svg>
  {#if samples.length <= LABELLED}
    <div class="names muted" aria-hidden="true">
      {#each samples as { id, name } (id)}<span class="clipped">{name}</span>{/each}
    </div>
  {/if}
  {#if failed.length > 0}<p class="name failed">
      Failed, from left to right: {namesOf(failed)}.
      {#if failedOtherwise.length > 0}On a limit not shown here: {namesOf(failedOtherwise)}.{/if}
    </p>{/if}
  {#if low.length > 0}
    <p class="name low">Low, with next to no reads or under a tenth of the median: {namesOf(low)}.</p>
  {/if}
</figure>

<style>
  figure {
    flex: none;
    margin: 0;
    padding: 6px 14px;
    border-bottom: 1px solid var(--line);
  }
  svg {
    display: block;
    width: 100%;
    margin-top: 8px;
    overflow: visible;
    color: var(--accent);
  }
  .control {
    color: var(--muted);
  }
  .low {
    color: var(--warning);
  }
  .failed {
    color: var(--error);
  }
  button {
    padding: 2px 8px;
    border-radius: var(--radius);
  }
  button[aria-pressed='true'] {
    background: var(--accent-soft);
    font-weight: 600;
  }
  g {
    fill: currentColor;
  }
  text {
    font-size: 12px;
    text-anchor: middle;
  }
  line {
    stroke: var(--text);
    stroke-dasharray: 3 3;
  }
  .limit {
    stroke-dasharray: none;
    stroke-width: 1.5;
  }
  .names {
    display: grid;
    grid-auto-columns: minmax(0, 1fr);
    grid-auto-flow: column;
    font-size: 11px;
    text-align: center;
  }
  p {
    margin-top: 2px;
    font-weight: 600;
  }
</style>
