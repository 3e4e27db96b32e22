<script lang="ts">
  import Pause from '@lucide/svelte/icons/pause';
  import Play from '@lucide/svelte/icons/play';
  import { formatCount } from '../../shared/format';
  import type { Need } from '../../shared/overview';
  import { call } from '../bridge';
  import Button from '../components/Button.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Screen from '../components/Screen.svelte';
  import Tabs from '../components/Tabs.svelte';
  import TaskError from '../components/TaskError.svelte';
  import Pickers from '../new-analysis/Pickers.svelte';
  import { Task } from '../stores/task.svelte';
  import { getWorkspace } from '../stores/workspace';
  import Alerts from './Alerts.svelte';
  import Needs from './Needs.svelte';
  import Runs from './Runs.svelte';
  import Waits from './Waits.svelte';
  import Workstations from './Workstations.svelte';

  const workspace = getWorkspace();
  const { needs, queue } = workspace;
  const task = new Task();
  let tab = $state<'runs' | 'alerts'>('runs');

  const unread = $derived(workspace.unread.value ?? 0);
  const tabs = $derived([
    { id: 'runs' as const, label: 'Runs' },
    { id: 'alerts' as const, label: unread > 0 ? `Alerts (${formatCount(unread)} new)` : 'Alerts' },
  ]);
  const askAll = (action: 'pause' | 'resume') => task.run(() => call('queue:ask-all', { action }));
</script>

<Screen title="Today">
  {#snippet actions()}
    {#if workspace.user}
      <div class="row"><span class="muted">To send a run, drop it here, or</span><Pickers /></div>
    {/if}
  {/snippet}
  <TaskError task={workspace.intake.task} />
  <Waits offersSignIn={!needs.value?.some(({ remedy }) => remedy.type === 'sign-in')} />
  <Loaded query={needs}>
    {#snippet children(all: Need[])}<Needs needs={all} />{/snippet}
  </Loaded>
  <Workstations />
  <TaskError {task} />
  <div class="card">
    <div class="row bar">
      <div class="grow"><Tabs label="Runs and alerts" {tabs} bind:open={tab} /></div>
      {#if tab === 'alerts'}
        <Button
          variant="quiet"
          disabled={unread === 0}
          onclick={() => task.run(() => call('activity:mark-read'))}
        >
          Mark all as read
        </Button>
      {:else}
        {#if queue.value?.active}
          <Button variant="quiet" icon={Pause} onclick={() => askAll('pause')}>Pause all</Button>
        {/if}
        {#if queue.value?.paused}
          <Button variant="quiet" icon={Play} onclick={() => askAll('resume')}>Resume all</Button>
        {/if}
      {/if}
    </div>
    {#if tab === 'runs'}<Runs />{:else}<Alerts />{/if}
  </div>
</Screen>

<style>
  .bar {
    padding: 0 5px;
    border-bottom: 1px solid var(--line);
  }
</style>
