<!-- What holds up every run at once. -->
<script lang="ts">
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import TaskError from '../components/TaskError.svelte';
  import { getWorkspace } from '../stores/workspace';

  const { offersSignIn = true }: { offersSignIn?: boolean } = $props();
  const workspace = getWorkspace();
  const { signIn } = $derived(workspace.app);
</script>

{#if offersSignIn && signIn.state === 'signed-out'}
  <Banner tone="warning">
    {signIn.lapse?.message ??
      'You are signed out. Unsent work is kept, and carries on when its owner signs in.'}
    {#snippet actions()}<Button onclick={() => workspace.beginSignIn()}>Sign in</Button>{/snippet}
  </Banner>
{/if}
<TaskError task={workspace.signIn} />
{#if workspace.queue.value?.offline}
  <Banner tone="warning">
    The service cannot be reached. Nothing is lost: uploads carry on by themselves when it is back.
  </Banner>
{/if}
