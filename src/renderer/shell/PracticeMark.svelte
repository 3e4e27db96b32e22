<script lang="ts">
  import GraduationCap from '@lucide/svelte/icons/graduation-cap';
  import { plural } from '../../shared/format';
  import { call } from '../bridge';
  import TaskError from '../components/TaskError.svelte';
  import { Task } from '../stores/task.svelte';

  const { realFolders }: { realFolders: number } = $props();
  const task = new Task();
</script>

<section class="row small" aria-label="Practice mode">
  <GraduationCap size={15} aria-hidden="true" />
  <p class="grow">
    <strong>Practice mode.</strong> Practice runs stay on this computer and cost nothing.
    {#if realFolders > 0}
      <strong>{plural(realFolders, 'real folder is', 'real folders are')} still watched:</strong> real runs are
      sent and use credits.
    {/if}
  </p>
  <button type="button" disabled={task.busy} onclick={() => task.run(() => call('practice:leave'))}>
    Leave practice mode
  </button>
</section>
<TaskError {task} />

<style>
  section {
    padding: 2px 16px;
    border-bottom: 1px solid var(--line);
    background: var(--warning-soft);
    color: var(--warning);
  }
  button {
    min-height: 24px;
    font-weight: 600;
    text-decoration: underline;
  }
</style>
