<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import type { RunPage } from '../../shared/overview';
  import { call } from '../bridge';
  import Button from '../components/Button.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Screen from '../components/Screen.svelte';
  import Tabs from '../components/Tabs.svelte';
  import SubmissionCard from './SubmissionCard.svelte';
  import { Query } from '../stores/query.svelte';
  import { getWorkspace } from '../stores/workspace';
  import NeedCard from '../today/NeedCard.svelte';
  import Samples from './Samples.svelte';
  import Standing from './Standing.svelte';
  import Timeline from './Timeline.svelte';

  const { key }: { key: string } = $props();
  const { navigation } = getWorkspace();
  const query = new Query(() => call('overview:run', { key }), {
    topics: ['overview', 'queue', 'jobs', 'folders'],
    key: () => key,
  });
  let tab = $state<'samples' | 'timeline'>('samples');
</script>

<Screen title={query.value?.name ?? 'Run'}>
  {#snippet actions()}
    <Button
      icon={ArrowLeft}
      onclick={() => {
        navigation.open('today');
      }}
    >
      All runs
    </Button>
  {/snippet}
  <Loaded {query}>
    {#snippet children(run: RunPage)}
      <!-- A held submission shows its reason and buttons on its own card, so it is not listed here too. -->
      {const needs = $derived(run.needs.filter(({ code }) => code !== 'held'))}
      {#if needs.length > 0}
        <section class="stack needs" aria-label="Needs you">
          {#each needs as need (need.id)}<NeedCard {need} />{/each}
        </section>
      {/if}
      <Standing {run} />
      {#each run.analyses as analysis (analysis.submission.id)}
        <SubmissionCard {...analysis} isApprovedAbove={run.watched?.actions.includes('approve')} />
      {/each}
      <div class="card">
        <div class="tabs">
          <Tabs
            label="Samples and timeline"
            tabs={[
              { id: 'samples', label: 'Samples', count: run.samples.length },
              { id: 'timeline', label: 'Timeline' },
            ]}
            bind:open={tab}
          />
        </div>
        {#if tab === 'samples'}<Samples samples={run.samples} />{:else}<Timeline events={run.timeline} />{/if}
      </div>
    {/snippet}
  </Loaded>
</Screen>

<style>
  .needs {
    gap: 6px;
  }
  .tabs {
    padding: 0 5px;
    border-bottom: 1px solid var(--line);
  }
</style>
