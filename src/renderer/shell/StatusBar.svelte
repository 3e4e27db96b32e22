<script lang="ts">
  import CloudOff from '@lucide/svelte/icons/cloud-off';
  import { plural } from '../../shared/format';
  import Who from '../account/Who.svelte';
  import Badge from '../components/Badge.svelte';
  import ProgressBar from '../components/ProgressBar.svelte';
  import { getWorkspace } from '../stores/workspace';
  import { describeTransfer } from '../wording';

  const workspace = getWorkspace();

  const queue = $derived(workspace.queue.value);
  const needCount = $derived(workspace.needs.value?.length);
</script>

<footer class="small muted" aria-label="Status">
  <Who />
  <span role="status">
    {#if queue?.offline}<Badge tone="warning" icon={CloudOff} label="Offline" />{/if}
    {#if needCount}<span class="visually-hidden">
        {plural(needCount, 'thing needs', 'things need')} you. See Today.
      </span>{/if}
  </span>
  {#if queue?.active}
    <ProgressBar label="All uploads" done={queue.bytesSent} total={queue.bytes} />
    <p class="nowrap">{describeTransfer(queue)}</p>
  {:else if queue}
    <p class="nowrap">{workspace.app.practice ? 'No practice uploads' : 'Nothing uploading'}</p>
  {/if}
</footer>

<style>
  footer {
    display: flex;
    flex: none;
    align-items: center;
    gap: 12px;
    height: 30px;
    padding: 0 16px;
    border-top: 1px solid var(--line);
    background: var(--surface);
  }
  span {
    display: flex;
    gap: 8px;
  }
</style>
