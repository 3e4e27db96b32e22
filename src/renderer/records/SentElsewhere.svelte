<!-- An analysis that another workstation sent. Its receipt and its run's page are there. -->
<script lang="ts">
  import { withCode } from '../../shared/codebook';
  import { jobStatusInWords, senderInWords, type SentElsewhere } from '../../shared/lab';
  import type { Section } from '../../shared/receipt-wording';
  import { greenIfAllSent, jobStatus, SUPERSEDED } from '../analyses/job-status';
  import Badge from '../components/Badge.svelte';
  import Button from '../components/Button.svelte';
  import Code from '../components/Code.svelte';
  import { getWorkspace } from '../stores/workspace';
  import { formatMoment, joinFacts } from '../wording';
  import { NOT_SENT } from './outcome-status';
  import Rows from './Rows.svelte';

  const { sent }: { sent: SentElsewhere } = $props();
  const { navigation } = getWorkspace();
  const own = $derived(sent.samples.filter(({ unsent }) => !unsent));
  const section: Section = $derived({
    title: `Samples of ${sent.submissionId}`,
    columns: [
      ['Sample', 3],
      ['Barcode', 2],
    ],
    rows: own.map(({ name, remoteName, barcode }) => [
      withCode(name, sent.codedName && remoteName),
      barcode ?? '',
    ]),
  });
</script>

<article class="card" aria-label={sent.name}>
  <div class="row padded">
    <div class="grow">
      <h2 class="name">{sent.name} <Code code={sent.codedName} /></h2>
      <p class="name">{senderInWords(sent)}</p>
      <p class="muted small name">
        {joinFacts(
          formatMoment(sent.sentAt),
          `Analysis ${sent.jobId}`,
          sent.interim && 'Interim',
          own.length > 0 ? 'Its receipt is on that computer' : 'Submitted without what you searched for',
        )}
      </p>
    </div>
    {#if own.length > 0}
      <Badge
        {...greenIfAllSent(jobStatus(sent.jobStatus ?? ''), sent.samples.length - own.length)}
        label={jobStatusInWords(sent)}
      />
      {#if sent.correction !== null}<Badge {...SUPERSEDED} />{/if}
    {:else}
      <Badge {...NOT_SENT} />
    {/if}
    <Button
      onclick={() => {
        navigation.openJob(sent.jobId);
      }}
    >
      Open the analysis
    </Button>
  </div>
  {#if own.length > 0}<Rows {section} />{/if}
</article>
