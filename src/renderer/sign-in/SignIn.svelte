<script lang="ts">
  import ExternalLink from '@lucide/svelte/icons/external-link';
  import LogIn from '@lucide/svelte/icons/log-in';
  import { MEMORY_ONLY_NOTICE } from '../../shared/sign-in';
  import SignIns from '../account/SignIns.svelte';
  import { call } from '../bridge';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import EmptyState from '../components/EmptyState.svelte';
  import TaskError from '../components/TaskError.svelte';
  import { Task } from '../stores/task.svelte';
  import { getWorkspace } from '../stores/workspace';
  import AddressFaults from './AddressFaults.svelte';

  const workspace = getWorkspace();
  const { signIn, signingIn, practice } = $derived(workspace.app);
  const waiting = new Task();
  const hasWork = $derived(Boolean(workspace.queue.value?.active) || Boolean(workspace.drafts.value?.length));
</script>

<h1 class="visually-hidden">Sign in</h1>
{#if signingIn}
  <EmptyState
    icon={ExternalLink}
    title="Finish signing in with your browser"
    text="Readlift carries on by itself when you are done. If no page has opened, copy its address into a browser on this computer."
  >
    <div class="row">
      <Button onclick={() => waiting.run(() => call('sign-in:reopen'))}>Open the page again</Button>
      <Button onclick={() => waiting.run(() => call('sign-in:copy-address'))}>Copy the address</Button>
      <Button onclick={() => waiting.run(() => call('sign-in:cancel'))}>Cancel</Button>
    </div>
    <TaskError task={waiting} />
    {#if !practice}<AddressFaults />{/if}
  </EmptyState>
{:else}
  <EmptyState
    icon={LogIn}
    title={practice ? 'Sign in to the practice service' : 'Sign in to your service'}
    text={practice
      ? 'Your browser opens a practice sign-in page. You need no account or password.'
      : 'Your browser opens the service’s own sign-in page. Readlift never sees your password.'}
  >
    <Button variant="primary" onclick={() => workspace.beginSignIn()}>Sign in</Button>
    <TaskError task={workspace.signIn} />
    {#if workspace.signIn.error && !practice}<AddressFaults />{/if}
    <TaskError task={workspace.intake.task} />
    {#if signIn.state === 'signed-out'}
      {#if signIn.lapse}<Banner tone="warning">{signIn.lapse.message}</Banner>{/if}
      {#if signIn.storage === 'memory'}<Banner tone="warning">{MEMORY_ONLY_NOTICE}</Banner>{/if}
    {/if}
    {#if hasWork}<p class="muted small">Your drafts and queued submissions are kept.</p>{/if}
  </EmptyState>
  {#if workspace.signIns.value?.length}<div class="stored"><SignIns /></div>{/if}
{/if}

<style>
  .stored {
    width: min(100%, 720px);
    margin: 0 auto;
    padding: 0 16px 24px;
  }
</style>
