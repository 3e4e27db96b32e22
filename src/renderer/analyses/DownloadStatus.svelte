<script lang="ts">
  import { formatBytes, formatCount, plural } from '../../shared/format';
  import { call } from '../bridge';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import ProgressBar from '../components/ProgressBar.svelte';
  import TaskError from '../components/TaskError.svelte';
  import { Task } from '../stores/task.svelte';
  import { getWorkspace } from '../stores/workspace';

  const { id }: { id: string } = $props();
  const { downloads } = getWorkspace();
  const task = new Task();

  const download = $derived(downloads.of(id));
</script>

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
  {const { dir, saved, named, failed } = $derived(download.outcome)}
  {#if failed.length > 0}
    <Banner tone="error">
      <p><strong>{plural(failed.length, 'file')} could not be saved.</strong></p>
      <ul>
        {#each failed as { message }, index (index)}<li>{message}</li>{/each}
      </ul>
    </Banner>
  {/if}
  {#if saved.length > 0}
    <Banner tone="success">
      Saved {plural(saved.length, 'file')} in {dir}{named.length > 0
        ? '. Its folder “named” has copies with your own names.'
        : ''}
      {#snippet actions()}<Button onclick={() => task.run(() => call('jobs:show-download', { id }))}>
          Show in folder
        </Button>{/snippet}
    </Banner>
  {/if}
{:else if download?.state === 'failed'}
  <Banner tone="error">{download.message}</Banner>
{/if}
<TaskError {task} />
