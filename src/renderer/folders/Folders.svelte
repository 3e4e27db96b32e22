<script lang="ts">
  import FolderPlus from '@lucide/svelte/icons/folder-plus';
  import FolderSync from '@lucide/svelte/icons/folder-sync';
  import Play from '@lucide/svelte/icons/play';
  import type { FolderView } from '../../shared/watch';
  import { call } from '../bridge';
  import Button from '../components/Button.svelte';
  import EmptyState from '../components/EmptyState.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Screen from '../components/Screen.svelte';
  import TaskError from '../components/TaskError.svelte';
  import SignIn from '../sign-in/SignIn.svelte';
  import { FolderEntry } from '../stores/forms.svelte';
  import { Query } from '../stores/query.svelte';
  import { Task } from '../stores/task.svelte';
  import { getWorkspace } from '../stores/workspace';
  import FolderCard from './FolderCard.svelte';
  import FolderForm from './FolderForm.svelte';

  /** Another process may be the one that watches, and its scans are not pushed. */
  const REFRESH_MS = 5000;

  const workspace = getWorkspace();
  const folders = new Query(() => call('folders:list'), { topics: ['folders', 'app'] });
  const task = new Task();
  const { forms } = workspace;
  const entry = $derived(forms.folder?.userId === workspace.user?.userId ? forms.folder : null);
  const isEmpty = $derived(folders.value?.length === 0);

  $effect(() => {
    const timer = setInterval(folders.refresh, REFRESH_MS);
    return () => {
      clearInterval(timer);
    };
  });

  function open(path: string, saved?: FolderView) {
    task.error = null;
    forms.folder = new FolderEntry(workspace.user?.userId, path, saved);
  }

  const add = () =>
    task.run(async () => {
      const path = await call('folders:pick', { purpose: 'watch' });
      if (path !== null) open(path);
    });
  const play = () => task.run(() => call('folders:play-sequencer'));
</script>

{#snippet nextSteps()}
  {#if !workspace.user}
    <Button variant="primary" onclick={() => workspace.beginSignIn()}>Sign in</Button>
  {:else}
    <Button variant={isEmpty ? 'primary' : 'plain'} icon={FolderPlus} onclick={add}>Watch a folder…</Button>
    {#if workspace.app.practice}
      <Button icon={Play} disabled={task.busy} onclick={play}>Play a practice run</Button>
    {/if}
  {/if}
{/snippet}

{#if workspace.app.signingIn || (isEmpty && !workspace.user)}
  <SignIn />
{:else if entry}
  <FolderForm {entry} close={() => (forms.folder = null)} />
{:else}
  <Screen title="Watched folders" actions={isEmpty ? undefined : nextSteps}>
    <TaskError {task} />
    <TaskError task={workspace.signIn} />
    <Loaded query={folders}>
      {#snippet children(all: FolderView[])}
        {#each all as folder (folder.id)}
          <FolderCard
            {folder}
            edit={() => {
              open(folder.path, folder);
            }}
          />
        {:else}
          <EmptyState
            icon={FolderSync}
            title="No sequencer is watched yet"
            text="Choose the folder that a sequencer writes its runs into. Each new run is then submitted once, as soon as it has finished."
          >
            <div class="row">{@render nextSteps()}</div>
            {#if workspace.app.practice}
              <p class="muted small">A practice run is a pretend MinION that sequences for about a minute.</p>
            {/if}
          </EmptyState>
        {/each}
      {/snippet}
    </Loaded>
  </Screen>
{/if}
