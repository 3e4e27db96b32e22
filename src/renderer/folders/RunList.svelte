<!-- A stretch of a folder's runs, a page at a time. -->
<script lang="ts">
  import type { RunWithResults } from '../../shared/ipc/folders';
  import type { Page } from '../../shared/page';
  import { call } from '../bridge';
  import Loaded from '../components/Loaded.svelte';
  import Pager from '../components/Pager.svelte';
  import { Query } from '../stores/query.svelte';
  import RunRow from './RunRow.svelte';

  const LIMIT = 5;
  /** Another process may be the one that watches, and its progress is not pushed. */
  const REFRESH_MS = 3000;

  type Props = { folderId: string; label: string; first: number; count: number };
  const { folderId, label, first, count }: Props = $props();

  let wanted = $state(0);
  const offset = $derived(wanted < count ? wanted : 0);
  const page = $derived({ offset: first + offset, limit: Math.min(LIMIT, count - offset) });
  const runs = new Query(() => call('folders:runs', { id: folderId, page }), {
    topics: ['folders', 'queue'],
    key: () => page,
  });

  $effect(() => {
    const timer = setInterval(runs.refresh, REFRESH_MS);
    return () => {
      clearInterval(timer);
    };
  });
</script>

<Loaded query={runs}>
  {#snippet children({ items }: Page<RunWithResults>)}
    {#each items as run (run.id)}<RunRow {run} />{/each}
    {#if count > LIMIT}
      <div class="pages">
        <Pager
          {label}
          bind:offset={() => offset, (next: number) => (wanted = next)}
          limit={LIMIT}
          extent={{ items, total: count }}
        />
      </div>
    {/if}
  {/snippet}
</Loaded>

<style>
  .pages {
    padding: 6px 14px;
    border-top: 1px solid var(--line);
  }
</style>
