<script lang="ts">
  import Bell from '@lucide/svelte/icons/bell';
  import type { Reply } from '../../shared/ipc';
  import type { Notice } from '../../shared/notice';
  import { call } from '../bridge';
  import type { Tone } from '../components/appearance';
  import Button from '../components/Button.svelte';
  import EmptyState from '../components/EmptyState.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Pager from '../components/Pager.svelte';
  import { Query } from '../stores/query.svelte';
  import { getWorkspace } from '../stores/workspace';
  import { formatMoment } from '../wording';

  const LIMIT = 50;
  /** None is green: that an analysis ended does not mean that nothing is left to do. */
  const toneOf = ({ type }: Notice): Tone =>
    type === 'submitted' || type === 'finished' || type === 'folder-back' ? 'neutral' : 'warning';

  const workspace = getWorkspace();
  let offset = $state(0);
  const notices = new Query(() => call('activity:list', { page: { offset, limit: LIMIT } }), {
    topics: ['activity'],
    key: () => offset,
  });
  const unread = $derived(workspace.unread.value ?? 0);
</script>

<Loaded query={notices}>
  {#snippet children(page: Reply<'activity:list'>)}
    {#if page.total === 0}
      <EmptyState
        icon={Bell}
        title="Nothing has happened yet"
        text="When an analysis is submitted or ends, or something needs you, it is listed here."
      />
    {:else}
      <ul aria-label="Alerts">
        {#each page.items as notice, index (notice.id)}
          {const isNew = $derived(offset + index < unread)}
          <li class="row tone-{toneOf(notice)}">
            <div class="words name">
              <p>
                <strong>{notice.title}</strong>
                <span class="small muted nowrap">{formatMoment(notice.time)}</span>
                {#if isNew}<span class="small new">New</span>{/if}
              </p>
              <p>{notice.message}</p>
            </div>
            <Button aria-label="Show: {notice.title}" onclick={() => workspace.show(notice)}>Show</Button>
          </li>
        {/each}
      </ul>
      <Pager label="alerts" bind:offset limit={LIMIT} extent={page} />
    {/if}
  {/snippet}
</Loaded>

<style>
  li {
    padding: 8px 12px;
    border-top: 1px solid var(--line);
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
