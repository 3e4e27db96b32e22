<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import FlaskConical from '@lucide/svelte/icons/flask-conical';
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import Search from '@lucide/svelte/icons/search';
  import { formatCount } from '../../shared/format';
  import type { JobScan, JobScanRequest } from '../../shared/jobs';
  import { call } from '../bridge';
  import Badge from '../components/Badge.svelte';
  import Button from '../components/Button.svelte';
  import Code from '../components/Code.svelte';
  import EmptyState from '../components/EmptyState.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Screen from '../components/Screen.svelte';
  import StartButton from '../new-analysis/StartButton.svelte';
  import { ON_SCREEN_MS, Query } from '../stores/query.svelte';
  import { getWorkspace } from '../stores/workspace';
  import { formatMoment } from '../wording';
  import JobBadges from './JobBadges.svelte';
  import JobFilters from './JobFilters.svelte';
  import { jobCode, jobName, labName, memberNames } from './job-names';
  import type { JobSearch } from './job-search.svelte';
  import { SUPERSEDED } from './job-status';
  import Stale from './Stale.svelte';

  const LIMIT = 50;

  type Shown = JobScan & { asked: JobScanRequest };

  const { search }: { search: JobSearch } = $props();
  const { account, navigation } = getWorkspace();
  const request = $derived({ ...search.filter, offset: search.offset, limit: LIMIT });
  const jobs = new Query<Shown>(async () => ({ asked: request, ...(await call('jobs:list', request)) }), {
    topics: ['jobs'],
    subject: () => request,
    everyMs: ON_SCREEN_MS,
    isSaved: ({ stale }) => stale !== null,
  });
  const jobIds = $derived(jobs.value?.items.map(({ id }) => id) ?? []);
  const origins = new Query(() => call('queue:origins', { jobIds }), { topics: ['jobs'], key: () => jobIds });
  const owners = $derived(memberNames(account.value));

  function lookFurther() {
    if (jobs.value) search.forward(jobs.value.next);
  }

  function extentOf({ asked, items, next, hasMore, stale }: Shown): string {
    if (next === asked.offset) return '';
    const range = `${formatCount(asked.offset + 1)}–${formatCount(next)}`;
    if (!asked.status && items.length === next - asked.offset) return range;
    const end = stale ? 'No more are saved on this computer.' : 'That is the end of the list.';
    return `${formatCount(items.length)} found in ${stale ? 'saved ' : ''}analyses ${range}. ${hasMore ? 'There are more to look through.' : end}`;
  }
</script>

<Screen title="Analyses">
  {#snippet actions()}<Button icon={RefreshCw} onclick={jobs.refresh}>Refresh</Button>{/snippet}
  <JobFilters {search} />
  <Stale stale={jobs.value?.stale ?? null} isSearch={search.isNarrowed} />
  <!-- It stays while a page loads, so that its buttons keep the focus. -->
  {#if jobs.value?.next !== 0 || search.offset > 0}
    <nav class="row" aria-label="Pages of analyses">
      <span class="muted small grow" role="status">{jobs.value ? extentOf(jobs.value) : ''}</span>
      <Button
        icon={ChevronLeft}
        aria-label="Previous page"
        disabled={search.offset === 0}
        onclick={search.back}
      />
      <Button
        icon={ChevronRight}
        aria-label="Next page"
        disabled={jobs.value?.hasMore === false}
        onclick={lookFurther}
      />
    </nav>
  {/if}
  <Loaded query={jobs}>
    {#snippet children(page: Shown)}
      {#if page.items.length > 0}
        <div class="card scroll-x">
          <table aria-label="Analyses">
            <thead>
              <tr>
                <th>Name</th><th>Status</th><th>Lab</th><th class="wide">Owner</th><th>Submitted</th>
              </tr>
            </thead>
            <tbody>
              {#each page.items as job (job.id)}
                <tr>
                  <th scope="row">
                    <button
                      type="button"
                      class="link name"
                      onclick={() => {
                        navigation.openJob(job.id);
                      }}
                    >
                      {jobName(job)}
                    </button>
                    <Code code={jobCode(job)} />
                  </th>
                  <td>
                    <div class="row">
                      <JobBadges status={job.job_status} origin={origins.value?.[job.id]} />
                      {#if origins.value?.[job.id]?.supersededBy}<Badge {...SUPERSEDED} />{/if}
                    </div>
                  </td>
                  <td class="brief">{labName(job, account.value?.labs)}</td>
                  <td class="brief wide">{owners.get(job.owner_id) ?? job.owner_id}</td>
                  <td class="nowrap muted">{formatMoment(job.created)}</td>
                </tr>
              {/each}
            </tbody>
          </table>
        </div>
      {:else if page.stale && !page.hasMore}
        <EmptyState
          icon={Search}
          title={search.isNarrowed ? 'No saved copy matches' : 'No saved copies to show'}
          text="The service may have some. They appear here when it can be reached."
        />
      {:else if page.hasMore}
        <EmptyState
          icon={Search}
          title="None so far"
          text="Readlift looks through the service’s list for this, a stretch at a time."
        >
          <Button variant="primary" onclick={lookFurther}>Look further</Button>
        </EmptyState>
      {:else if page.asked.offset > 0}
        <EmptyState icon={Search} title="No more analyses" text="Go back a page for those that were found." />
      {:else if search.isNarrowed}
        <EmptyState icon={Search} title="No analyses match" text="Try another name, or fewer filters.">
          <Button onclick={search.clear}>Clear the filters</Button>
        </EmptyState>
      {:else}
        <EmptyState
          icon={FlaskConical}
          title="No analyses yet"
          text="An analysis appears here once all its files have reached the service."
        >
          <StartButton />
        </EmptyState>
      {/if}
    {/snippet}
  </Loaded>
</Screen>

<style>
  .brief {
    min-width: 172px;
  }
  tbody tr:hover {
    background: var(--page);
  }
  @media (width < 1000px) {
    .wide {
      display: none;
    }
  }
</style>
