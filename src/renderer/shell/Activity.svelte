<script lang="ts">
  import Bell from '@lucide/svelte/icons/bell';
  import type { Reply } from '../../shared/ipc';
  import type { Notice } from '../../shared/notice';
  import { bridge, call } from '../bridge';
  import type { Tone } from '../components/appearance';
  import Button from '../components/Button.svelte';
  import EmptyState from '../components/EmptyState.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Pager from '../components/Pager.svelte';
  import Screen from '../components/Screen.svelte';
  import { Query } from '../stores/query.svelte';
  import { getWorkspace } from '../stores/workspace';
  import { formatMoment } from '../wording';

  const LIMIT = 50;
  const TONES: Partial<Record<Notice['type'], Tone>> = {
    finished: 'success',
    failed: 'error',
    held: 'warning',
    'samples-not-sent': 'warning',
    'folder-lost': 'warning',
    'signed-out': 'warning',
    'sign-in-ending': 'warning',
    'credits-low': 'warning',
  };

  const workspace = getWorkspace();
  let offset = $state(0);
  const notices = new Query(() => call('activity:list', { page: { offset, limit: LIMIT } }), {
    topics: ['activity'],
    key: () => offset,
  });
  const unread = $derived(workspace.unread.value ?? 0);
</script>

<Screen title="Activity">
  {#snippet actions()}
    <Button disabled={unread === 0} onclick={() => bridge.invoke('activity:mark-read')}>
      Mark all as read
    </Button>
  {/snippet}
  <Loaded query={notices}>
    {#snippet children(page: Reply<'activity:list'>)}
      {#if page.total === 0}
        <EmptyState
          icon={Bell}
          title="Nothing has happened yet"
          text="When an analysis is submitted or ends, or something needs you, it is listed here."
        />
      {:else}
        <ul class="stack" aria-label="Events">
          {#each page.items as notice, index (notice.id)}
            {const isNew = $derived(offset + index < unread)}
            <li class="card row tone-{TONES[notice.type] ?? 'info'}">
              <div class="words name">
                <p>
                  <strong>{notice.title}</strong>
                  <span class="small muted nowrap">{formatMoment(notice.time)}</span>
                  {#if isNew}<span class="small new">New</span>{/if}
                </p>
                <p>{notice.message}</p>
              </div>
              <Button
                aria-label="Show: {notice.title}"
                onclick={() => {
                  workspace.show(notice);
                }}
              >
                Show
              </Button>
            </li>
          {/each}
        </ul>
        <Pager label="events" bind:offset limit={LIMIT} extent={page} />
      {/if}
    {/snippet}
  </Loaded>
</Screen>

<style>
  ul {
    gap: 6px;
  }
  li {
    padding: 8px 12px;
    border-left: 4px solid var(--tone);
  }
  .words {
    flex: 1 1 240px;
    min-width: 0;
  }
  span {
    margin-left: 6px;
  }
  .new {
    padding: 1px 7px;
    border-radius: 999px;
    background: var(--accent);
    color: var(--on-accent);
    font-weight: 600;
  }
</style>
