<script lang="ts">
  import type { Staleness } from '../../shared/jobs';
  import Banner from '../components/Banner.svelte';

  const { stale, isSearch = false }: { stale: Staleness; isSearch?: boolean } = $props();
</script>

{#if stale}<Banner tone="warning">
    {isSearch
      ? 'Only the copies saved on this computer were searched, so analyses may be missing or out of date.'
      : 'This is the last saved copy, and may be out of date.'}
    Readlift keeps trying. {stale.message}
  </Banner>{/if}
