<script lang="ts">
  import Bell from '@lucide/svelte/icons/bell';
  import CircleUser from '@lucide/svelte/icons/circle-user';
  import CloudUpload from '@lucide/svelte/icons/cloud-upload';
  import FilePlus from '@lucide/svelte/icons/file-plus';
  import FlaskConical from '@lucide/svelte/icons/flask-conical';
  import FolderSync from '@lucide/svelte/icons/folder-sync';
  import ReceiptText from '@lucide/svelte/icons/receipt-text';
  import Settings from '@lucide/svelte/icons/settings';
  import Sunrise from '@lucide/svelte/icons/sunrise';
  import { SCREEN_LIST, type ScreenId } from '../../shared/screens';
  import type { Icon } from '../components/appearance';
  import { getWorkspace } from '../stores/workspace';
  import Brand from './Brand.svelte';

  const { navigation, queue, drafts, unread } = getWorkspace();

  const ICONS: Record<ScreenId, Icon> = {
    today: Sunrise,
    'new-analysis': FilePlus,
    queue: CloudUpload,
    analyses: FlaskConical,
    folders: FolderSync,
    records: ReceiptText,
    activity: Bell,
    account: CircleUser,
    settings: Settings,
  };
  const counts = $derived<Partial<Record<ScreenId, number>>>({
    'new-analysis': drafts.value?.length,
    queue: queue.value?.active,
    activity: unread.value,
  });
  const entries = $derived(
    SCREEN_LIST.map(({ id, label }) => ({ id, label, icon: ICONS[id], count: counts[id] })),
  );
</script>

<nav aria-label="Screens">
  <p class="brand"><Brand /><span class="words">Readlift</span></p>
  {#each entries as entry (entry.id)}
    <button
      type="button"
      aria-describedby={entry.count ? `${entry.id}-count` : undefined}
      title={entry.label}
      aria-current={navigation.screen === entry.id ? 'page' : undefined}
      onclick={() => {
        navigation.open(entry.id);
      }}
    >
      <entry.icon size={17} aria-hidden="true" />
      <span class="words grow">{entry.label}</span>
      {#if entry.count}<span id="{entry.id}-count" class="count" aria-hidden="true">{entry.count}</span>{/if}
    </button>
  {/each}
</nav>

<style>
  nav {
    display: flex;
    flex: none;
    flex-direction: column;
    gap: 2px;
    width: 184px;
    padding: 8px;
    overflow-y: auto;
    border-right: 1px solid var(--line);
    background: var(--surface);
  }
  .brand {
    display: flex;
    align-items: center;
    gap: 9px;
    padding: 6px 3px 12px;
    font-size: 16px;
    font-weight: 600;
  }
  button {
    display: flex;
    align-items: center;
    gap: 9px;
    padding: 7px 10px;
    border-radius: var(--radius);
    white-space: nowrap;
  }
  button:hover {
    background: var(--sunken);
  }
  button[aria-current] {
    background: var(--accent-soft);
    color: var(--accent);
    font-weight: 600;
  }
  .count {
    font-size: var(--small);
    font-weight: 600;
  }
  @media (width < 800px) {
    nav {
      width: auto;
    }
    .words {
      position: absolute;
      width: 1px;
      overflow: hidden;
      clip-path: inset(50%);
    }
  }
</style>
