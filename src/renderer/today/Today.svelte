<script lang="ts">
  import SignIn from '../sign-in/SignIn.svelte';
  import { getWorkspace } from '../stores/workspace';
  import OpenRun from './OpenRun.svelte';
  import Overview from './Overview.svelte';

  const workspace = getWorkspace();
  const { navigation } = workspace;
</script>

{#if workspace.app.signingIn}
  <SignIn />
{:else if navigation.run}
  {#key navigation.run}<OpenRun target={navigation.run} />{/key}
{:else}
  <Overview />
{/if}
