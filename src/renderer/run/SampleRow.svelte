<script lang="ts">
  import { formatCount, plural } from '../../shared/format';
  import { removalInWords, ROLE_LABELS } from '../../shared/outcome-wording';
  import { formatQuality } from '../../shared/yields';
  import Badge from '../components/Badge.svelte';
  import Code from '../components/Code.svelte';
  import { outcomeStatus } from '../records/outcome-status';
  import { formatBases } from '../wording';
  import type { ListedSample } from './sample-list';

  type Props = { sample: ListedSample; why: string; columns: Record<'barcode' | 'why' | 'outputs', boolean> };
  const { sample, why, columns }: Props = $props();
  const { sample: name, remoteName, role, reads, bases, meanQuality, outputs = [] } = $derived(sample);
</script>

<tr>
  <th scope="row" class="name">
    {name}
    <Code code={remoteName === name ? null : remoteName} />
    {#if ROLE_LABELS[role]}<span class="muted small nowrap">{ROLE_LABELS[role]}</span>{/if}
  </th>
  {#if columns.barcode}<td>{sample.barcode}</td>{/if}
  <td class="figure">
    {reads === null ? '–' : formatCount(reads)}
    {#each removalInWords(sample) as line (line)}<p class="muted small">{line}</p>{/each}
  </td>
  <td class="figure">{bases === null ? '–' : formatBases(bases)}</td>
  <td class="figure">{meanQuality === null ? '–' : formatQuality(meanQuality)}</td>
  <td><Badge {...outcomeStatus(sample)} /></td>
  {#if columns.why}<td class="small">{why}</td>{/if}
  {#if columns.outputs}
    <td class="small">
      {#if outputs.length > 0}
        <details>
          <summary class="link nowrap" aria-label="Outputs of {name}">
            {plural(outputs.length, 'file')}
          </summary>
          <ul>
            {#each outputs as path (path)}<li class="name">{path}</li>{/each}
          </ul>
        </details>
      {/if}
    </td>
  {/if}
</tr>

<style>
  th,
  td {
    padding-block: 4px;
    vertical-align: baseline;
  }
  th {
    min-width: 120px;
    font-weight: 500;
  }
  summary {
    font-weight: 400;
  }
</style>
