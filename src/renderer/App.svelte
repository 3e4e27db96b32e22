<script lang="ts">
  import type { AppState } from '../shared/ipc';
  import { call } from './bridge';
  import ConfirmDialog from './components/ConfirmDialog.svelte';
  import Loaded from './components/Loaded.svelte';
  import FirstRun from './first-run/FirstRun.svelte';
  import PracticeMark from './shell/PracticeMark.svelte';
  import Release from './shell/Release.svelte';
  import Shell from './shell/Shell.svelte';
  import StartupFailure from './shell/StartupFailure.svelte';
  import { Query } from './stores/query.svelte';

  const state = new Query(() => call('app:state'), { topics: ['app', 'settings'] });
</script>

<div class="window">
  <Loaded query={state}>
    {#snippet children(app: AppState)}
      {#if app.practice}<PracticeMark realFolders={app.realFolders} />{/if}
      {#if app.startupFailure}
        <StartupFailure failure={app.startupFailure} />
      {:else if app.firstRun}
        <Release {app} />
        <FirstRun />
      {:else}
        {#key app.practice}<Shell {app} />{/key}
      {/if}
    {/snippet}
  </Loaded>
</div>
<ConfirmDialog />

<style>
  .window {
    display: flex;
    flex-direction: column;
    height: 100%;
  }
</style>
