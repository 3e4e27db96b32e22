<script lang="ts">
  import { plural } from '../../shared/format';
  import type { RunWithResults } from '../../shared/ipc/folders';
  import { STILL_SEQUENCING } from '../../shared/watch';
  import Badge from '../components/Badge.svelte';
  import TaskError from '../components/TaskError.svelte';
  import RunActions from '../run/RunActions.svelte';
  import RunLink from '../run/RunLink.svelte';
  import { Task } from '../stores/task.svelte';
  import { joinFacts } from '../wording';
  import { runStatus } from './folder-status';
  import RunSubmission from './RunSubmission.svelte';
  import RunYield from './RunYield.svelte';

  const { run }: { run: RunWithResults } = $props();
  const task = new Task();

  const { id: runId, name, facts, samples, submissions } = $derived(run);
  // Hides a detail that adds nothing: "queued" above the submissions themselves, or the sentence that all
  // earlier runs share.
  const showDetail = $derived(run.state !== 'old' && !(run.code === 'queued' && submissions.length > 0));
</script>

<article class="stack" aria-label={name}>
  <header class="row">
    <div class="row title">
      <h3 class="name" title={run.path}><RunLink target={{ runId }} {name} /></h3>
      <Badge {...runStatus(run)} />
      <p class="muted small name">
        {joinFacts(facts?.flowCell, facts?.date, samples.length > 0 && plural(samples.length, 'sample'))}
      </p>
    </div>
    <RunActions {run} {task} />
  </header>
  {#if showDetail}<p class="name" role="status">
      {run.code === 'marker' ? `${STILL_SEQUENCING} ` : ''}{run.detail}
    </p>{/if}
  <TaskError {task} />
  {#if run.state === 'waiting' || run.code === 'stalled'}<RunYield {name} points={run.yield} />{/if}
  {#each submissions as submission (submission.id)}
    <RunSubmission {submission} results={run.results[submission.id] ?? null} />
  {/each}
</article>

<style>
  article {
    gap: 6px;
    padding: 10px 14px;
    border-top: 1px solid var(--line);
  }
  .title {
    flex: 1 1 240px;
  }
</style>
