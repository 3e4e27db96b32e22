<!-- Finds the page of a run that is known by one of its submissions, its job or its watched folder's record. -->
<script lang="ts">
  import { call } from '../bridge';
  import Loaded from '../components/Loaded.svelte';
  import RunPage from '../run/RunPage.svelte';
  import type { RunTarget } from '../stores/navigation.svelte';
  import { Query } from '../stores/query.svelte';
  import Waits from './Waits.svelte';

  const { target }: { target: RunTarget } = $props();
  const found = new Query(async () => {
    const key = 'key' in target ? target.key : await call('overview:key-of', target);
    if (key === null) throw new Error('This computer has no record of that run. Look for it under Analyses.');
    return key;
  });
</script>

<div class="above-screen stack"><Waits /></div>
<Loaded query={found}>
  {#snippet children(key: string)}<RunPage {key} />{/snippet}
</Loaded>

<style>
  div:not(:has(:global(*))) {
    display: none;
  }
</style>
