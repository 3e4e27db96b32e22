<script lang="ts">
  import { firstFew, formatBytes, formatCount, plural } from '../../shared/format';
  import { call } from '../bridge';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import ProgressBar from '../components/ProgressBar.svelte';
  import TaskError from '../components/TaskError.svelte';
  import { Task } from '../stores/task.svelte';
  import { getWorkspace } from '../stores/workspace';

  const { id }: { id: string } = $props();
  const { downloads } = getWorkspace();
  const MOST_NAMED = 12;
  const task = new Task();

  const download = $derived(downloads.of(id));
</script>

{#snippet showInFolder()}
  <Button onclick={() => task.run(() => call('jobs:show-download', { id }))}>Show in folder</Button>
{/snippet}

{#if download?.state === 'running' && download.progress}
  {const { files, filesDone, bytes, bytesDone } = $derived(download.progress)}
  <div class="card padded row">
    <p>
      Downloading: {formatCount(filesDone)} of {plural(files, 'file')} · {formatBytes(bytesDone)} of {formatBytes(
        bytes,
      )}
    </p>
    <div class="grow"><ProgressBar label="Download" done={bytesDone} total={bytes} /></div>
    <Button onclick={() => task.run(() => call('jobs:cancel-download', { id }))}>Cancel</Button>
  </div>
{:else if download?.state === 'ended'}
  {const { dir, saved, named, failed, cancelled } = $derived(download.outcome)}
  {#if failed.length > 0}
    <Banner tone="error">
      <p><strong>{plural(failed.length, 'file')} could not be saved.</strong></p>
      <ul>
        {#each failed as { message }, index (index)}<li>{message}</li>{/each}
      </ul>
    </Banner>
  {/if}
  {#if cancelled}
    <Banner tone="warning" actions={saved.length > 0 ? showInFolder : undefined}>
      <p>
        <strong>The download was cancelled.</strong>
        {#if saved.length > 0}
          {plural(saved.length, 'file was', 'files were')} saved in {dir}: {firstFew(
            saved.map(({ filename }) => filename),
            MOST_NAMED,
          )}. Download to the same folder again to get the rest.
        {:else}
          No file was saved.
        {/if}
      </p>
    </Banner>
  {:else if saved.length > 0}
    <Banner tone="success" actions={showInFolder}>
      Saved {plural(saved.length, 'file')} in {dir}{named.length > 0
        ? '. Its folder “named” has copies with your own names.'
        : ''}
    </Banner>
  {/if}
{:else if download?.state === 'failed'}
  <Banner tone="error">{download.message}</Banner>
{/if}
<TaskError {task} />
