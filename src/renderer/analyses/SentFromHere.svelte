<!-- What only an analysis sent from this computer has: a run, a receipt and samples. -->
<script lang="ts">
  import type { Receipt } from '../../shared/receipt';
  import type { JobOrigin } from '../../shared/submission';
  import { call } from '../bridge';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import Loaded from '../components/Loaded.svelte';
  import FollowUps from '../run/FollowUps.svelte';
  import Samples from '../run/Samples.svelte';
  import ViewRun from '../run/ViewRun.svelte';
  import { Query } from '../stores/query.svelte';
  import { getWorkspace } from '../stores/workspace';

  const { origin }: { origin: JobOrigin } = $props();
  const { navigation } = getWorkspace();
  const { submissionId, supersededBy } = $derived(origin);
  const receipt = new Query(() => call('records:receipt', { id: submissionId }), {
    topics: ['jobs'],
    key: () => submissionId,
  });
</script>

{#if supersededBy}
  <Banner tone="warning">
    Superseded by a corrected analysis: {supersededBy.reason}
    <Button
      variant="quiet"
      onclick={() => {
        navigation.openJob(supersededBy.jobId);
      }}
    >
      Open the corrected analysis
    </Button>
  </Banner>
{/if}
<FollowUps {submissionId}><ViewRun {submissionId} /></FollowUps>
<h2>Samples</h2>
<Loaded query={receipt}>
  {#snippet children({ outcomes }: Receipt)}<div class="card"><Samples samples={outcomes} limit={8} /></div>{/snippet}
</Loaded>
