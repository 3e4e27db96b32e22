<script lang="ts">
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import type { IpcError } from '../../shared/ipc';
  import { LEDGER_MIGRATED } from '../../shared/ledger';
  import { POLICY_BROKEN } from '../../shared/settings';
  import { call } from '../bridge';
  import Button from '../components/Button.svelte';
  import EmptyState from '../components/EmptyState.svelte';
  import TaskError from '../components/TaskError.svelte';
  import { Task } from '../stores/task.svelte';

  const { failure }: { failure: IpcError } = $props();
  const task = new Task();
</script>

<main class="stack grow">
  {#if failure.code === POLICY_BROKEN}
    <EmptyState icon={TriangleAlert} title="This computer’s policy needs correcting" text={failure.message}>
      <p class="muted">Leave Readlift open, and it carries on by itself.</p>
    </EmptyState>
  {:else if failure.code === LEDGER_MIGRATED}
    <EmptyState icon={TriangleAlert} title="This version of Readlift has stopped" text={failure.message}>
      <Button onclick={() => task.run(() => call('app:quit'))}>Quit Readlift</Button>
      <TaskError {task} />
    </EmptyState>
  {:else}
    <EmptyState icon={TriangleAlert} title="Readlift could not start" text={failure.message}>
      <Button onclick={() => task.run(() => call('app:show-data-folder'))}>Show data folder</Button>
      <TaskError {task} />
    </EmptyState>
  {/if}
</main>
