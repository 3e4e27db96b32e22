<!-- Says that this Readlift is too old, and offers an update. -->
<script lang="ts" module>
  /** It outlasts a change of screen. */
  let putOff = $state<string | null>(null);
</script>

<script lang="ts">
  import type { AppState } from '../../shared/ipc';
  import { call } from '../bridge';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import TaskError from '../components/TaskError.svelte';
  import { Task } from '../stores/task.svelte';

  const { app }: { app: AppState } = $props();
  const { tooOld, update } = $derived(app);
  const task = new Task();

  const news = $derived.by(() => {
    switch (update?.state) {
      case undefined:
        return null;
      case 'offered':
        return `Readlift ${update.version} is out. Ask IT to install it.`;
      case 'downloading':
        return `Readlift ${update.version} is being downloaded.`;
      case 'ready':
        return update.inDoubt === null
          ? `Readlift ${update.version} is ready to install.`
          : `Readlift ${update.version} can be installed once it is known whether the service received “${update.inDoubt}”.`;
      case 'installing':
        return `Readlift ${update.version} is being installed.`;
      case 'failed':
        return update.message;
    }
  });
</script>

{#if tooOld}
  <div class="above-screen"><Banner tone="error">{tooOld}</Banner></div>
{/if}
{#if news && (tooOld || news !== putOff)}
  <div class="above-screen">
    <Banner tone={update?.state === 'failed' ? 'warning' : 'info'}>
      {news}
      {#snippet actions()}
        {#if update?.state === 'ready'}
          <Button
            disabled={update.inDoubt !== null}
            onclick={() => task.run(() => call('app:install-update'))}
          >
            Install…
          </Button>
        {:else if update?.state === 'failed'}
          <Button onclick={() => task.run(() => call('app:look-for-update'))}>Try again</Button>
        {/if}
        {#if !tooOld}<Button variant="quiet" onclick={() => (putOff = news)}>Later</Button>{/if}
      {/snippet}
    </Banner>
    <TaskError {task} />
  </div>
{/if}
