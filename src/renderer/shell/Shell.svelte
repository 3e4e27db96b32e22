<script lang="ts">
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import { onMount, type Component } from 'svelte';
  import type { AppState } from '../../shared/ipc';
  import type { MenuCommand, ScreenId } from '../../shared/screens';
  import Account from '../account/Account.svelte';
  import Analyses from '../analyses/Analyses.svelte';
  import Folders from '../folders/Folders.svelte';
  import { bridge, call } from '../bridge';
  import Button from '../components/Button.svelte';
  import EmptyState from '../components/EmptyState.svelte';
  import NewAnalysis from '../new-analysis/NewAnalysis.svelte';
  import Records from '../records/Records.svelte';
  import Settings from '../settings/Settings.svelte';
  import Renewal from '../sign-in/Renewal.svelte';
  import SignIn from '../sign-in/SignIn.svelte';
  import { setWorkspace, Workspace } from '../stores/workspace';
  import { firstScreen } from '../today/first-screen';
  import Today from '../today/Today.svelte';
  import DropTarget from './DropTarget.svelte';
  import Announcements from './Announcements.svelte';
  import Release from './Release.svelte';
  import Sidebar from './Sidebar.svelte';
  import StatusBar from './StatusBar.svelte';

  const SCREENS: Record<ScreenId, { view: Component; needsSignIn: boolean }> = {
    today: { view: Today, needsSignIn: false },
    'new-analysis': { view: NewAnalysis, needsSignIn: true },
    analyses: { view: Analyses, needsSignIn: true },
    folders: { view: Folders, needsSignIn: false },
    records: { view: Records, needsSignIn: false },
    account: { view: Account, needsSignIn: true },
    settings: { view: Settings, needsSignIn: false },
  };

  const { app }: { app: AppState } = $props();
  const workspace = new Workspace(() => app);
  setWorkspace(workspace);

  const { navigation } = workspace;
  const screen = $derived(navigation.screen && SCREENS[navigation.screen]);
  const userId = $derived(workspace.user?.userId);

  async function followClick() {
    const notice = await call('activity:take-clicked', { practice: app.practice });
    if (notice) await workspace.show(notice);
  }

  function obey(command: MenuCommand) {
    // A question on the screen is answered first.
    if (document.querySelector('dialog:modal')) return;
    const target = command.type === 'go' ? command.screen : 'new-analysis';
    // Taking the focus from a field saves what was being typed in it.
    document.querySelector('h1')?.focus();
    navigation.open(target);
    if (command.type === 'open' && workspace.user) void workspace.intake.pick(command.kind);
  }

  onMount(async () => {
    const first = await firstScreen().catch(() => 'today' as const);
    navigation.screen ??= first;
  });
  onMount(() => bridge.on('menu', obey));
  onMount(() => {
    void followClick();
    return bridge.on('clicked', () => void followClick());
  });
</script>

<div class="shell">
  <Sidebar />
  {#key screen}
    <main>
      <Release {app} />
      <Announcements />
      <Renewal />
      {#if screen?.needsSignIn && (!workspace.user || app.signingIn)}
        <SignIn />
      {:else if screen}
        <svelte:boundary
          onerror={(error) => {
            reportError(error);
          }}
        >
          {#key userId}<screen.view />{/key}
          {#snippet failed(_error: unknown, reset: () => void)}
            <EmptyState
              icon={TriangleAlert}
              title="This screen could not be shown"
              text="Nothing is lost, and uploads and watched folders carry on."
            >
              <Button onclick={reset}>Try again</Button>
            </EmptyState>
          {/snippet}
        </svelte:boundary>
      {/if}
    </main>
  {/key}
</div>
<StatusBar />
<DropTarget />

<style>
  .shell {
    display: flex;
    flex: 1;
    min-height: 0;
  }
  main {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    overflow-y: auto;
  }
</style>
