<script lang="ts">
  import type { JobOrigin } from '../../shared/submission';
  import Badge from '../components/Badge.svelte';
  import { analysisStatuses } from '../records/outcome-status';
  import { jobStatus } from './job-status';

  const { status, origin }: { status: string; origin: JobOrigin | undefined } = $props();
</script>

{#each analysisStatuses(jobStatus(status), origin?.notSent ?? 0) as badge (badge.label)}<Badge
    {...badge}
  />{/each}
