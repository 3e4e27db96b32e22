<!-- What became of each sample, those in no analysis first. -->
<script lang="ts">
  import { formatCount } from '../../shared/format';
  import { isUnsent, type Outcome } from '../../shared/outcome';
  import { pageOf } from '../../shared/page';
  import { removalInWords, whyInWords } from '../../shared/outcome-wording';
  import Badge from '../components/Badge.svelte';
  import Code from '../components/Code.svelte';
  import Pager from '../components/Pager.svelte';
  import { outcomeStatus } from './outcome-status';

  const LIMIT = 10;

  const { outcomes }: { outcomes: Outcome[] } = $props();
  let offset = $state(0);
  const sorted = $derived(outcomes.toSorted((a, b) => Number(isUnsent(b)) - Number(isUnsent(a))));
  const page = $derived(pageOf(sorted, { offset, limit: LIMIT }));
</script>

<table aria-label="Samples">
  <thead>
    <tr>
      <th>Sample</th>
      <th>Barcode</th>
      <th>Run</th>
      <th class="count">Reads</th>
      <th>Outcome</th>
      <th class="why">Why</th>
    </tr>
  </thead>
  <tbody>
    {#each page.items as outcome, at (at)}
      <tr>
        <td class="name">
          {outcome.sample}
          <Code code={outcome.remoteName === outcome.sample ? null : outcome.remoteName} />
        </td>
        <td class="name">{outcome.barcode}</td>
        <td class="name">{outcome.run}</td>
        <td class="count">
          {outcome.reads === null ? '' : formatCount(outcome.reads)}
          {#each removalInWords(outcome) as line (line)}<p class="muted small nowrap">{line}</p>{/each}
        </td>
        <td><Badge {...outcomeStatus(outcome)} /></td>
        <td class="name">{whyInWords(outcome)}</td>
      </tr>
    {/each}
  </tbody>
</table>
<Pager label="samples" bind:offset limit={LIMIT} extent={page} />

<style>
  .count {
    text-align: right;
    font-variant-numeric: tabular-nums;
  }
  .why {
    width: 38%;
  }
</style>
