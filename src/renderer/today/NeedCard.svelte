<script lang="ts">
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import type { Need } from '../../shared/overview';
  import { call } from '../bridge';
  import Button from '../components/Button.svelte';
  import TaskError from '../components/TaskError.svelte';
  import { Task } from '../stores/task.svelte';
  import { getWorkspace } from '../stores/workspace';
  import { withShortPaths } from '../wording';
  import { applyRemedy, REMEDY_LABELS } from './remedies';

  const { need }: { need: Need } = $props();
  const workspace = getWorkspace();
  const task = new Task();
  const { id, title, remedy } = $derived(need);
  const runKey = $derived('key' in remedy && !workspace.navigation.run ? remedy.key : null);
  const isHere = $derived(remedy.type === 'open-run' && runKey === null);

  /** Ignores clicks while a task runs. Disabling the buttons instead would take the keyboard's focus away. */
  function once(work: () => Promise<unknown>) {
    if (!task.busy) void task.run(work);
  }
</script>

<div class="card need row tone-{need.canAcknowledge ? 'warning' : 'error'}" role="group" aria-label={title}>
  <span class="icon"><TriangleAlert size={16} aria-hidden="true" /></span>
  <div class="words name">
    <p>
      {#if runKey}
        <button
          type="button"
          class="title"
          onclick={() => {
            workspace.navigation.openRun({ key: runKey });
          }}
        >
          {title}
        </button>
      {:else}
        <strong>{title}</strong>
      {/if}
    </p>
    <p>{withShortPaths(need.message, need.path)}</p>
    <TaskError {task} />
  </div>
  {#if need.canAcknowledge}
    <Button
      variant="quiet"
      onclick={() => {
        once(() => call('overview:acknowledge', { id }));
      }}
    >
      Mark as seen
    </Button>
  {/if}
  {#if !isHere}
    <Button
      variant="primary"
      onclick={() => {
        once(() => applyRemedy(remedy, workspace));
      }}
    >
      {REMEDY_LABELS[remedy.type]}
    </Button>
  {/if}
</div>

<style>
  .need {
    padding: 8px 12px;
    border-left: 4px solid var(--tone);
  }
  .icon {
    display: flex;
    align-self: start;
    padding-top: 2px;
    color: var(--tone);
  }
  .words {
    flex: 1 1 240px;
    min-width: 0;
  }
  .title,
  strong {
    font-weight: 600;
  }
  .title:hover {
    text-decoration: underline;
  }
</style>
