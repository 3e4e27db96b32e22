<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import Download from '@lucide/svelte/icons/download';
  import ExternalLink from '@lucide/svelte/icons/external-link';
  import { Codebook } from '../../shared/codebook';
  import { plural } from '../../shared/format';
  import type { Reply } from '../../shared/ipc';
  import { hasFailed } from '../../shared/service/enums';
  import { call, Refusal } from '../bridge';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Screen from '../components/Screen.svelte';
  import TaskError from '../components/TaskError.svelte';
  import { ON_SCREEN_MS, Query } from '../stores/query.svelte';
  import { Task } from '../stores/task.svelte';
  import { getWorkspace } from '../stores/workspace';
  import { formatMoment } from '../wording';
  import DownloadStatus from './DownloadStatus.svelte';
  import { jobCode, jobName, labName, memberNames } from './job-names';
  import JobBadges from './JobBadges.svelte';
  import JobFiles from './JobFiles.svelte';
  import JobSamples from './JobSamples.svelte';
  import NotShown from './NotShown.svelte';
  import Outputs from './Outputs.svelte';
  import SentFromHere from './SentFromHere.svelte';
  import Stale from './Stale.svelte';

  const { id }: { id: string } = $props();
  const { account, downloads, navigation } = getWorkspace();
  const details = new Query(() => call('jobs:results', { id }).catch(unlessNotShown), {
    topics: ['jobs'],
    key: () => downloads.isRunning(id),
    everyMs: ON_SCREEN_MS,
    isSaved: (shown) => Boolean(shown?.stale),
  });
  const origins = new Query(() => call('queue:origins', { jobIds: [id] }), { topics: ['queue', 'jobs'] });
  const task = new Task();

  const downloading = $derived(downloads.isRunning(id));
  const origin = $derived(origins.value?.[id]);

  function unlessNotShown(error: unknown): null {
    if (error instanceof Refusal && error.code === 'not-found') return null;
    throw error;
  }
</script>

<Screen title={details.value ? jobName(details.value.results) : 'Analysis'}>
  {#snippet actions()}
    <Button
      icon={ArrowLeft}
      onclick={() => {
        navigation.open('analyses');
      }}
    >
      All analyses
    </Button>
    <Button
      icon={ExternalLink}
      disabled={details.value === null}
      onclick={() => task.run(() => call('jobs:open-results', { id }))}
    >
      Open results in browser
    </Button>
    <Button
      variant="primary"
      icon={Download}
      disabled={downloading || !details.value?.results.outputs?.length}
      onclick={() => downloads.start(id)}
    >
      Download all
    </Button>
  {/snippet}
  <TaskError {task} />
  <Loaded query={details}>
    {#snippet children(shown: Reply<'jobs:results'> | null)}
      {#if shown === null}<NotShown {id} {origin} />{:else}
        {const { results: job, codes, saved, stale } = $derived(shown)}
        {const codebook = $derived(new Codebook(codes))}
        <Stale {stale} />
        <dl class="card padded">
          <div>
            <dt>Status</dt>
            <dd class="row" aria-live="polite"><JobBadges status={job.job_status} {origin} /></dd>
          </div>
          <div>
            <dt>Lab</dt>
            <dd>{labName(job, account.value?.labs)}</dd>
          </div>
          <div>
            <dt>Owner</dt>
            <dd>{memberNames(account.value).get(job.owner_id) ?? job.owner_id}</dd>
          </div>
          <div>
            <dt>Submitted</dt>
            <dd>{formatMoment(job.created)}</dd>
          </div>
          {#if job.end_time}<div>
              <dt>Finished</dt>
              <dd>{formatMoment(job.end_time)}</dd>
            </div>{/if}
          {#if job.pipeline_version}<div>
              <dt>Pipeline</dt>
              <dd>{job.pipeline_version}</dd>
            </div>{/if}
          {#if jobCode(job)}<div>
              <dt>Sent as</dt>
              <dd class="name">{jobCode(job)}</dd>
            </div>{/if}
          <div>
            <dt>ID</dt>
            <dd class="name">{job.id}</dd>
          </div>
        </dl>
        {#if hasFailed(job.job_status)}
          <Banner tone="error">
            {job.job_status === 'failure'
              ? 'The service could not finish this analysis.'
              : 'The service has withdrawn this analysis, marking it in error. Do not rely on its results.'}
            {#if job.job_status === 'marked_in_error' && saved.length > 0}
              That includes the {plural(saved.length, 'file')} saved from this computer: tell anyone who has used
              them.
            {/if}
            Look at its page in the browser, or give the ID to the service’s support.
          </Banner>
        {/if}
        {#if origin}<SentFromHere {origin} />{/if}
        <DownloadStatus {id} />
        <Outputs results={job} {saved} {codebook} />
        {#if origin}<JobSamples submissionId={origin.submissionId} />{/if}
        <JobFiles title="Inputs" files={job.inputs} {codebook} none="The service lists no inputs." />
      {/if}
    {/snippet}
  </Loaded>
</Screen>

<style>
  dl {
    display: flex;
    flex-wrap: wrap;
    gap: 10px 32px;
  }
  dt {
    margin-bottom: 2px;
    color: var(--muted);
    font-size: var(--small);
  }
</style>
