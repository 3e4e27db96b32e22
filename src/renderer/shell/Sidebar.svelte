<script lang="ts">
  import CircleUser from '@lucide/svelte/icons/circle-user';
  import FilePlus from '@lucide/svelte/icons/file-plus';
  import FlaskConical from '@lucide/svelte/icons/flask-conical';
  import FolderSync from '@lucide/svelte/icons/folder-sync';
  import ReceiptText from '@lucide/svelte/icons/receipt-text';
  import Settings from '@lucide/svelte/icons/settings';
  import Sunrise from '@lucide/svelte/icons/sunrise';
  import { plural } from '../../shared/format';
  import { SCREEN_LIST, type ScreenId } from '../../shared/screens';
  import type { Icon } from '../components/appearance';
  import { getWorkspace } from '../stores/workspace';
  import Brand from './Brand.svelte';

  const { navigation, needs, drafts } = getWorkspace();

  const ICONS: Record<ScreenId, Icon> = {
    today: Sunrise,
    'new-analysis': FilePlus,
    analyses: FlaskConical,
    folders: FolderSync,
    records: ReceiptText,
    account: CircleUser,
    settings: Settings,
  };
  const counts = $derived<Partial<Record<ScreenId, number>>>({
    'new-analysis': drafts.value?.length,
    today: needs.value?.length,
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
      {#if entry.count}
        <span class={['count', { needs: entry.id === 'today' }]} aria-hidden="true">{entry.count}</span>
        <span id="{entry.id}-count" hidden>
          {entry.id === 'today' ? plural(entry.count, 'needs you', 'need you') : plural(entry.count, 'draft')}
        </span>
      {/if}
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
  }
  .needs {
    padding: 0 7px;
    border-radius: 999px;
    background: var(--error);
    color: var(--surface);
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
