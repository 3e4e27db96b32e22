<!-- The service answers alike for an analysis that is gone and for one that this user may not see. -->
<script lang="ts">
  import type { JobOrigin } from '../../shared/submission';
  import Banner from '../components/Banner.svelte';
  import ViewRun from '../run/ViewRun.svelte';
  import { getWorkspace } from '../stores/workspace';

  const { id, origin }: { id: string; origin: JobOrigin | undefined } = $props();
  const workspace = getWorkspace();
</script>

<Banner tone="warning">
  {#if origin && origin.ownerEmail !== workspace.user?.email}
    This analysis belongs to {origin.ownerEmail}, and the service does not show it to you. To see its results,
    ask them to sign in with <strong>Switch user</strong>, under Account.
  {:else}
    The service does not show you analysis {id}. It may be somebody else’s, or have been removed. The
    service’s support can tell from that ID.
  {/if}
  {#snippet actions()}
    {#if origin}<ViewRun submissionId={origin.submissionId} />{/if}
  {/snippet}
</Banner>
