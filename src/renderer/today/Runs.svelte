<script lang="ts">
  import CloudUpload from '@lucide/svelte/icons/cloud-upload';
  import type { Reply } from '../../shared/ipc';
  import { call } from '../bridge';
  import EmptyState from '../components/EmptyState.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Pager from '../components/Pager.svelte';
  import StartButton from '../new-analysis/StartButton.svelte';
  import { Query } from '../stores/query.svelte';
  import { getWorkspace } from '../stores/workspace';
  import RunTable from './RunTable.svelte';

  const LIMIT = 20;

  const { navigation } = getWorkspace();
  const runs = new Query(
    () => call('overview:runs', { page: { offset: navigation.runsOffset, limit: LIMIT } }),
    {
      topics: ['overview', 'queue'],
      key: () => navigation.runsOffset,
    },
  );
</script>

<Loaded query={runs}>
  {#snippet children(page: Reply<'overview:runs'>)}
    {#if page.total === 0}
      <EmptyState
        icon={CloudUpload}
        title="No runs yet"
        text="Each run that you send, or that a watched sequencer starts, is followed here until its results are saved."
      >
        <StartButton />
      </EmptyState>
    {:else}
      <RunTable runs={page.items} />
      <Pager label="runs" bind:offset={navigation.runsOffset} limit={LIMIT} extent={page} />
    {/if}
  {/snippet}
</Loaded>
