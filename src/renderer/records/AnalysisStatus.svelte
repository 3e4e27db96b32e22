<script lang="ts">
  import type { ReceiptSummary } from '../../shared/receipt';
  import { statusInWords } from '../../shared/receipt-wording';
  import type { JobOrigin } from '../../shared/submission';
  import { greenIfAllSent, jobStatus, SUPERSEDED } from '../analyses/job-status';
  import Badge from '../components/Badge.svelte';

  type Props = { summary: ReceiptSummary; origins: Record<string, JobOrigin> | undefined };
  const { summary, origins }: Props = $props();
  const notSent = $derived((summary.job && origins?.[summary.job.id]?.notSent) ?? 0);
</script>

<Badge {...greenIfAllSent(jobStatus(summary.job?.status ?? ''), notSent)} label={statusInWords(summary)} />
{#if summary.supersededBy}<Badge {...SUPERSEDED} />{/if}
