<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import { formatCount, plural } from '../../shared/format';
  import type { SavedResults } from '../../shared/ipc/folders';
  import { isOver, WAIT_LABELS, type SubmissionView } from '../../shared/submission';
  import { call } from '../bridge';
  import Badge from '../components/Badge.svelte';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import TaskError from '../components/TaskError.svelte';
  import { resultStatuses, submissionStatus } from '../run/submission-status';
  import { Task } from '../stores/task.svelte';
  import { getWorkspace } from '../stores/workspace';
  import { describeTransfer, joinFacts } from '../wording';

  const { submission, results }: { submission: SubmissionView; results: SavedResults | null } = $props();
  const { navigation } = getWorkspace();
  const task = new Task();

  const { id, name, state: phase, jobId, reason, waitingFor } = $derived(submission);
  const finished = $derived(isOver(phase));

  function open() {
    if (jobId) navigation.openJob(jobId);
    else navigation.openRun({ submissionId: id });
  }
</script>

<div class="submission" role="group" aria-label="Analysis {name}">
  <div class="row">
    <p class="name">{name}</p>
    <Badge {...submissionStatus(submission)} />
    {#each resultStatuses(submission) as result (result.label)}<Badge {...result} />{/each}
    <p class="facts-line muted small">
      {joinFacts(
        waitingFor && waitingFor !== 'run' && WAIT_LABELS[waitingFor],
        !finished &&
          `${formatCount(submission.filesStored)} of ${plural(submission.fileCount, 'file')} uploaded`,
        !finished && describeTransfer(submission),
        phase !== 'held' && reason,
      )}
    </p>
    <Button variant="quiet" onclick={open}>{jobId ? 'View analysis' : 'View run'}</Button>
  </div>
  {#if phase === 'held' && reason}<Banner tone="error" compact>{reason}</Banner>{/if}
  {#if results?.state === 'saved'}
    <div class="row">
      <p class="facts-line small name">Results saved in {results.dir}</p>
      <Button
        variant="quiet"
        icon={FolderOpen}
        onclick={() => task.run(() => call('folders:show-results', { submissionId: id }))}
      >
        Show results
      </Button>
    </div>
  {:else if results?.state === 'failing'}
    <Banner tone="warning" compact>The results are not yet saved in {results.dir}. {results.detail}</Banner>
  {:else if results && phase === 'submitted'}
    <p class="muted small name">{results.detail ?? `Results will be saved in ${results.dir}`}</p>
  {/if}
  <TaskError {task} />
</div>

<style>
  .submission {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 2px;
    padding: 4px 4px 4px 10px;
    border-radius: var(--radius);
    background: var(--page);
  }
  .facts-line {
    flex: 1 1 160px;
    min-width: 0;
  }
</style>
