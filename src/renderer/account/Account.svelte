<script lang="ts">
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import type { Reply } from '../../shared/ipc';
  import { MEMORY_ONLY_NOTICE, type SignInStorage, type StoredSignIn } from '../../shared/sign-in';
  import { call } from '../bridge';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Screen from '../components/Screen.svelte';
  import TaskError from '../components/TaskError.svelte';
  import { ON_SCREEN_MS, Query } from '../stores/query.svelte';
  import { Task } from '../stores/task.svelte';
  import { getWorkspace } from '../stores/workspace';
  import { formatMoment } from '../wording';
  import Credits from './Credits.svelte';
  import FactRows from './FactRows.svelte';
  import { userFacts } from './facts';
  import LabCard from './LabCard.svelte';
  import { signOut } from './sign-out';
  import SignIns from './SignIns.svelte';

  const STORAGE_LABELS: Record<SignInStorage, string> = {
    keychain: 'In this computer’s keychain',
    file: 'In a token file',
    memory: 'Until Readlift quits',
  };

  const workspace = getWorkspace();
  const { account, credits } = workspace;
  const task = new Task();
  const userId = workspace.user?.userId;
  let refreshing = $state(false);

  // Fetches the account afresh, which updates the saved copy that every screen shows. Only its error is used
  // here.
  const renewal = new Query(
    async () => {
      credits.refresh();
      await call('account:get', { fresh: true, userId }).finally(() => (refreshing = false));
      account.refresh();
    },
    { everyMs: ON_SCREEN_MS },
  );

  const isYours = (signIn: StoredSignIn) => signIn.standing === 'current' && signIn.userId === userId;

  function refresh() {
    refreshing = true;
    renewal.refresh();
  }
</script>

<Screen title="Account">
  {#snippet actions()}<Button icon={RefreshCw} onclick={refresh}>
      {refreshing ? 'Refreshing…' : 'Refresh'}
    </Button>{/snippet}
  {#if renewal.error && account.value}
    <Banner tone="warning">
      This is the last copy that Readlift saved. It keeps trying. {renewal.error}
    </Banner>
  {/if}
  <TaskError {task} />
  <TaskError task={workspace.signIn} />
  <div class="columns">
    {#if workspace.user}
      {const { name, email, signedInAt, storage } = $derived(workspace.user)}
      <section class="card padded stack" aria-label="You">
        <h2 class="name">{name}</h2>
        <dl class="facts name">
          <dt>Email</dt>
          <dd>{email}</dd>
          {#if account.value}<FactRows facts={userFacts(account.value.user)} />{/if}
          <dt>Signed in</dt>
          <dd>{formatMoment(signedInAt)}</dd>
          <dt>Sign-in kept</dt>
          <dd>{STORAGE_LABELS[storage]}</dd>
        </dl>
        {#if storage === 'memory'}<Banner tone="warning" compact>{MEMORY_ONLY_NOTICE}</Banner>{/if}
        <div class="row">
          <Button onclick={() => workspace.beginSignIn({ switchUser: true })}>Switch user</Button>
          <Button onclick={() => task.run(() => signOut(isYours))}>Sign out</Button>
        </div>
        <p class="muted small">
          With Switch user, watched folders and queued work keep running under their owner.
        </p>
      </section>
    {/if}
    <Credits />
  </div>
  <SignIns />
  <h2>Labs</h2>
  <Loaded query={account}>
    {#snippet children({ user, labs }: Reply<'account:get'>)}
      <div class="stack">
        {#each labs as lab (lab.id)}
          <LabCard {lab} userId={user.id} />
        {:else}
          <p class="muted">
            You are in no lab. You can still submit; a lab’s manager can add you on the service.
          </p>
        {/each}
      </div>
    {/snippet}
  </Loaded>
</Screen>

<style>
  .columns {
    align-items: stretch;
  }
</style>
