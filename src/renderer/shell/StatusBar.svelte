<script lang="ts">
  import CloudOff from '@lucide/svelte/icons/cloud-off';
  import { creditsLeft, defaultLab } from '../../shared/account';
  import { plural } from '../../shared/format';
  import Badge from '../components/Badge.svelte';
  import ProgressBar from '../components/ProgressBar.svelte';
  import { getWorkspace } from '../stores/workspace';
  import { describeTransfer, joinFacts } from '../wording';

  const workspace = getWorkspace();
  const { account, credits } = workspace;

  const queue = $derived(workspace.queue.value);
  const needCount = $derived(workspace.needs.value?.length);
  const lab = $derived(defaultLab(account.value?.labs ?? []));
  const who = $derived(
    joinFacts(
      workspace.user?.email ?? 'Not signed in',
      lab && `Default lab: ${lab.name}`,
      credits.value && plural(creditsLeft(credits.value.credits, Date.now()), 'credit'),
    ),
  );
</script>

<footer class="small muted" aria-label="Status">
  <p class="grow clipped" title={who}>{who}</p>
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
    <p class="nowrap">Nothing uploading</p>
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
