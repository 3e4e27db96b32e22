<script lang="ts">
  import type { ReceiptSummary } from '../../shared/receipt';
  import { statusInWords } from '../../shared/receipt-wording';
  import { jobStatus, SUPERSEDED } from '../analyses/job-status';
  import Badge from '../components/Badge.svelte';

  const { summary }: { summary: ReceiptSummary } = $props();
</script>

<Badge {...jobStatus(summary.job?.status ?? '')} label={statusInWords(summary)} />
{#if summary.supersededBy}<Badge {...SUPERSEDED} />{/if}
