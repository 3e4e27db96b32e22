<script lang="ts">
  import Search from '@lucide/svelte/icons/search';
  import { withCode } from '../../shared/codebook';
  import { formatCount } from '../../shared/format';
  import type { History, HistoryHit } from '../../shared/receipt';
  import { SAVED_LABELS, standingInWords, type Section } from '../../shared/receipt-wording';
  import { call } from '../bridge';
  import Badge from '../components/Badge.svelte';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import Code from '../components/Code.svelte';
  import EmptyState from '../components/EmptyState.svelte';
  import Field from '../components/Field.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Pager from '../components/Pager.svelte';
  import ViewRun from '../run/ViewRun.svelte';
  import { Query } from '../stores/query.svelte';
  import { formatMoment, joinFacts } from '../wording';
  import AnalysisStatus from './AnalysisStatus.svelte';
  import { NOT_SENT } from './outcome-status';
  import Outcomes from './Outcomes.svelte';
  import Rows from './Rows.svelte';
  import SentElsewhere from './SentElsewhere.svelte';

  const LIMIT = 10;

  let { text = $bindable(), open }: { text: string; open: (id: string) => void } = $props();
  let typed = $state(text);
  let offset = $state(0);
  const found = new Query(() => call('records:history', { text, page: { offset, limit: LIMIT } }), {
    topics: ['jobs'],
    subject: () => text,
    key: () => offset,
    enabled: () => text !== '',
  });
  const jobIds = $derived(found.value?.items.flatMap(({ job }) => job?.id ?? []) ?? []);
  const origins = new Query(() => call('queue:origins', { jobIds }), { topics: ['jobs'], key: () => jobIds });

  function search(event: SubmitEvent) {
    event.preventDefault();
    [text, offset] = [typed.trim(), 0];
    found.refresh();
  }

  function sectionsOf({ submissionId, samples, leftOut }: HistoryHit): Section[] {
    const sections: Section[] = [
      {
        title: `Samples of ${submissionId}`,
        columns: [
          ['Sample', 3],
          ['Barcode', 1],
          ['Files sent', 1],
        ],
        rows: samples.map(({ name, code, barcode, files, filesStored }) => [
          withCode(name, code),
          barcode ?? '',
          `${String(filesStored)} of ${String(files)}`,
        ]),
      },
      {
        title: `Left out of ${submissionId}`,
        columns: [
          ['Left out', 3],
          ['Why', 2],
        ],
        rows: leftOut.map(({ path, reason }) => [path, reason]),
      },
    ];
    return sections.filter(({ rows }) => rows.length > 0);
  }
</script>

<form role="search" onsubmit={search}>
  <Field label="Sample, barcode, file name, run or flow cell">
    {#snippet children(control)}
      <div class="row">
        <input {...control} class="grow" type="text" maxlength="500" spellcheck="false" bind:value={typed} />
        <Button type="submit" icon={Search}>Search</Button>
      </div>
    {/snippet}
  </Field>
</form>
{#if text === ''}
  <EmptyState
    icon={Search}
    title="Was it sent?"
    text="Search for a sample to see which analyses it went to, or for a run to see whether all of it was analysed and its results saved."
  />
{:else}
  <Loaded query={found}>
    {#snippet children(history: History)}
      {#each history.runs as standing, at (at)}
        <Banner tone={standing.complete && standing.notSent.length === 0 ? 'success' : 'warning'}>
          <strong class="name">Run {joinFacts(standing.run.name, standing.run.flowCell)}.</strong>
          {standingInWords(standing)}
        </Banner>
      {/each}
      {#if history.outcomes.length > 0}
        {#key `${text} ${String(offset)}`}<div class="card">
            <Outcomes outcomes={history.outcomes} />
          </div>{/key}
      {:else if history.total + history.elsewhere.total === 0}
        <EmptyState
          icon={Search}
          title="Nothing matches"
          text="No sample that this computer knows of matches. It may have been sent from another, or under another name."
        />
      {/if}
      {#each history.items as hit (hit.submissionId)}
        <article class="card" aria-label={hit.name}>
          <div class="row padded">
            <div class="grow">
              <h2 class="name">{hit.name} <Code code={hit.codedName} /></h2>
              <p class="muted small name">
                {joinFacts(
                  formatMoment(hit.submittedAt ?? hit.acceptedAt),
                  hit.job && `Analysis ${hit.job.id}`,
                  hit.interim && 'Interim',
                  hit.samples.length > 0
                    ? `Results: ${SAVED_LABELS[hit.resultsSaved].toLowerCase()}`
                    : 'Submitted without what you searched for',
                )}
              </p>
            </div>
            {#if hit.samples.length > 0}
              <AnalysisStatus summary={hit} origins={origins.value} />
              {#if hit.notSent > 0 && !hit.interim}<Badge
                  {...NOT_SENT}
                  label="{formatCount(hit.notSent)} not sent"
                />{/if}
            {:else}
              <Badge {...NOT_SENT} />
            {/if}
            <ViewRun submissionId={hit.submissionId} />
            <Button
              onclick={() => {
                open(hit.submissionId);
              }}
            >
              View receipt
            </Button>
          </div>
          {#each sectionsOf(hit) as section (section.title + text)}<Rows {section} />{/each}
        </article>
      {/each}
      {#each history.elsewhere.items as sent (sent.submissionId + text)}<SentElsewhere {sent} />{/each}
      <Pager
        label="history"
        bind:offset
        limit={LIMIT}
        extent={{
          items: [...history.items, ...history.elsewhere.items],
          total: history.total + history.elsewhere.total,
        }}
      />
    {/snippet}
  </Loaded>
{/if}

<style>
  form {
    max-width: 560px;
  }
</style>
