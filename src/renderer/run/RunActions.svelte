<!-- What a person can do about a watched run. -->
<script lang="ts">
  import type { RunAction, RunView } from '../../shared/watch';
  import { namingOwner, whose } from '../account/whose';
  import { call } from '../bridge';
  import Button from '../components/Button.svelte';
  import AnalyseNow from '../folders/AnalyseNow.svelte';
  import { beforeApproving, beforeDismissing, beforeSubmittingNow } from '../folders/questions';
  import { confirmation, type Question } from '../stores/confirmation.svelte';
  import type { Task } from '../stores/task.svelte';
  import { getWorkspace } from '../stores/workspace';
  import { openReview } from './review';

  /** `except` are those that the screen offers elsewhere. */
  type Props = { run: RunView; task: Task; except?: readonly string[] };
  const { run, task, except = [] }: Props = $props();
  const workspace = getWorkspace();
  const { navigation } = workspace;
  let choosing = $state(false);

  const runId = $derived(run.id);
  const atDesk = $derived(workspace.user?.email);
  const owner = $derived(whose('run', run, atDesk));

  const ACTIONS: Record<RunAction, { label: string; act: () => unknown }> = {
    approve: { label: 'Approve', act: () => ask('approve', beforeApproving(run, atDesk)) },
    'submit-now': {
      label: 'Submit what is there…',
      act: () => ask('submit-now', namingOwner(beforeSubmittingNow(run), owner)),
    },
    'analyse-now': { label: 'Analyse now…', act: () => (choosing = true) },
    'attach-sheet': {
      label: 'Attach a sheet…',
      act: () => task.run(() => call('folders:attach-sheet', { runId })),
    },
    review: { label: 'Review', act: () => task.run(() => openReview(runId, navigation)) },
    dismiss: { label: 'Dismiss…', act: () => ask('dismiss', namingOwner(beforeDismissing(run), owner)) },
  };

  async function ask(action: 'approve' | 'submit-now' | 'dismiss', question: Question | null) {
    if (question && !(await confirmation.ask(question))) return;
    await task.run(() => call('folders:ask', { runId, action }));
  }
</script>

{#each run.actions.filter((action) => !except.includes(action)) as action (action)}
  <Button
    variant={action === 'approve' && run.code === 'needs-approval'
      ? 'primary'
      : run.state === 'queued'
        ? 'quiet'
        : 'plain'}
    disabled={task.busy}
    onclick={ACTIONS[action].act}
  >
    {ACTIONS[action].label}
  </Button>
{/each}
{#if choosing}<AnalyseNow {run} {owner} close={() => (choosing = false)} />{/if}
