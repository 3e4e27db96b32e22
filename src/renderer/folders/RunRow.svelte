<script lang="ts">
  import { plural } from '../../shared/format';
  import type { RunWithResults } from '../../shared/ipc/folders';
  import type { RunAction } from '../../shared/watch';
  import { call } from '../bridge';
  import Badge from '../components/Badge.svelte';
  import Button from '../components/Button.svelte';
  import TaskError from '../components/TaskError.svelte';
  import { confirmation, type Question } from '../stores/confirmation.svelte';
  import { Task } from '../stores/task.svelte';
  import { getWorkspace } from '../stores/workspace';
  import { joinFacts } from '../wording';
  import AnalyseNow from './AnalyseNow.svelte';
  import { runStatus } from './folder-status';
  import { beforeApproving, beforeDismissing, beforeSubmittingNow } from './questions';
  import RunSubmission from './RunSubmission.svelte';
  import RunYield from './RunYield.svelte';

  const { run }: { run: RunWithResults } = $props();
  const { navigation } = getWorkspace();
  const task = new Task();
  let choosing = $state(false);

  const { id: runId, name, facts, samples, submissions } = $derived(run);
  const isSent = $derived(run.state === 'queued');
  // The submissions say more than "it went to the queue", and every old run has the same story.
  const showDetail = $derived(run.state !== 'old' && !(run.code === 'queued' && submissions.length > 0));

  const ACTIONS: Record<RunAction, { label: string; act: () => unknown }> = {
    approve: {
      label: 'Approve',
      act: () => ask('approve', beforeApproving(run)),
    },
    'submit-now': { label: 'Submit what is there…', act: () => ask('submit-now', beforeSubmittingNow(run)) },
    'analyse-now': { label: 'Analyse now…', act: () => (choosing = true) },
    'attach-sheet': {
      label: 'Attach a sheet…',
      act: () => task.run(() => call('folders:attach-sheet', { runId })),
    },
    review: { label: 'Review', act: () => task.run(review) },
    dismiss: { label: 'Dismiss…', act: () => ask('dismiss', beforeDismissing(run)) },
  };

  async function ask(action: 'approve' | 'submit-now' | 'dismiss', question: Question | null) {
    if (question && !(await confirmation.ask(question))) return;
    await task.run(() => call('folders:ask', { runId, action }));
  }

  async function review() {
    const [draftId] = await call('folders:review', { runId });
    if (!draftId) throw new Error(`${name} holds no reads to review.`);
    navigation.openDraft(draftId);
  }
</script>

<article class="stack" aria-label={name}>
  <header class="row">
    <div class="row title">
      <h3 class="name" title={run.path}>{name}</h3>
      <Badge {...runStatus(run)} />
      <p class="muted small name">
        {joinFacts(facts?.flowCell, facts?.date, samples.length > 0 && plural(samples.length, 'sample'))}
      </p>
    </div>
    {#each run.actions as action (action)}
      <Button
        variant={action === 'approve' ? 'primary' : isSent ? 'quiet' : 'plain'}
        disabled={task.busy}
        onclick={ACTIONS[action].act}
      >
        {ACTIONS[action].label}
      </Button>
    {/each}
  </header>
  {#if showDetail}<p class="name" role="status">
      {run.code === 'marker' ? 'Waiting for the sequencer to finish. ' : ''}{run.detail}
    </p>{/if}
  <TaskError {task} />
  {#if run.state === 'waiting' || run.code === 'stalled'}<RunYield {name} points={run.yield} />{/if}
  {#each submissions as submission (submission.id)}
    <RunSubmission {submission} results={run.results[submission.id] ?? null} />
  {/each}
  {#if choosing}<AnalyseNow {run} close={() => (choosing = false)} />{/if}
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
