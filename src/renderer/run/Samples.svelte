<!-- What became of each sample of a run or an analysis. -->
<script lang="ts">
  import { formatCount, plural } from '../../shared/format';
  import { pageOf } from '../../shared/page';
  import { outcomeInWords, whyInWords } from '../../shared/outcome-wording';
  import Pager from '../components/Pager.svelte';
  import { commonReason, listed, type ListedSample } from './sample-list';
  import SampleRow from './SampleRow.svelte';

  /**
   * `limit` is rows a page. The default fits a 96-well plate; pass less where something below the table must
   * stay in sight.
   */
  const { samples, limit = 100 }: { samples: ListedSample[]; limit?: number } = $props();
  /** The search and filter appear from this many samples on. */
  const FILTER_FROM = 9;

  let text = $state('');
  let chosen = $state('');
  let wanted = $state(0);

  const kinds = $derived(listed(samples, '').map(outcomeInWords));
  // The samples move on while a person looks, and may leave the chosen outcome or page empty.
  const kind = $derived(kinds.includes(chosen) ? chosen : '');
  const shown = $derived(listed(samples, text).filter((sample) => !kind || outcomeInWords(sample) === kind));
  const offset = $derived(wanted < shown.length ? wanted : 0);
  const page = $derived(pageOf(shown, { offset, limit }));
  const common = $derived(commonReason(shown));
  const whyOf = (sample: ListedSample) => (whyInWords(sample) === common?.reason ? '' : whyInWords(sample));
  const columns = $derived({
    barcode: samples.some(({ barcode, sample }) => barcode !== null && barcode !== sample),
    why: shown.some((sample) => whyOf(sample) !== ''),
    outputs: samples.some(({ outputs }) => outputs?.length),
  });
</script>

{#if samples.length >= FILTER_FROM}
  <div class="row tools" role="search" oninput={() => (wanted = 0)}>
    <input
      type="text"
      aria-label="Find a sample"
      placeholder="Name, code or barcode"
      spellcheck="false"
      bind:value={text}
    />
    <select aria-label="Outcome" bind:value={() => kind, (next: string) => (chosen = next)}>
      <option value="">All outcomes ({formatCount(samples.length)})</option>
      {#each new Set(kinds) as each (each)}
        <option value={each}>{each} ({formatCount(kinds.filter((other) => other === each).length)})</option>
      {/each}
    </select>
  </div>
{/if}
{#if shown.length === 0}
  <p class="muted padded" role="status">
    {samples.length === 0 ? 'No samples are known yet.' : 'No sample matches.'}
  </p>
{:else}
  {#if common}<p class="common muted small name">{plural(common.count, 'sample')}: {common.reason}</p>{/if}
  <div class="scroll-x">
    <table aria-label="Samples">
      <thead>
        <tr>
          <th>Sample</th>
          {#if columns.barcode}<th>Barcode</th>{/if}
          <th class="figure">Reads</th>
          <th class="figure">Bases</th>
          <th class="figure">Quality</th>
          <th>Outcome</th>
          {#if columns.why}<th class="why">Why</th>{/if}
          {#if columns.outputs}<th>Outputs</th>{/if}
        </tr>
      </thead>
      <tbody>
        {#each page.items as sample, at (at)}<SampleRow {sample} why={whyOf(sample)} {columns} />{/each}
      </tbody>
    </table>
  </div>
  <Pager
    label="samples"
    bind:offset={() => offset, (next: number) => (wanted = next)}
    {limit}
    extent={page}
  />
{/if}

<style>
  .tools {
    padding: 8px 14px 2px;
  }
  .tools > :is(input, select) {
    flex: 0 1 220px;
  }
  .common {
    padding: 8px 14px 0;
  }
  .why {
    width: 32%;
  }
</style>
