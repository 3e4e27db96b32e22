<!-- What only an analysis sent from this computer has: a run, a receipt, and samples to run again or correct. -->
<script lang="ts">
  import type { JobOrigin } from '../../shared/submission';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import FollowUps from '../run/FollowUps.svelte';
  import ViewRun from '../run/ViewRun.svelte';
  import { getWorkspace } from '../stores/workspace';

  const { origin }: { origin: JobOrigin } = $props();
  const { navigation } = getWorkspace();
  const { submissionId, supersededBy } = $derived(origin);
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
