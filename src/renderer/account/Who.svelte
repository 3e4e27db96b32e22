<!-- In the status bar: who is signed in, and whose sign-ins are kept for work in the background. -->
<script lang="ts">
  import { creditsLeft, defaultLab } from '../../shared/account';
  import { plural } from '../../shared/format';
  import { describeWork } from '../../shared/sign-in';
  import { getWorkspace } from '../stores/workspace';
  import { joinFacts } from '../wording';

  const workspace = getWorkspace();
  const { account, credits, navigation, signIns } = workspace;

  const others = $derived(
    (signIns.value ?? [])
      .filter(({ standing, userId }) => standing === 'background' && userId !== workspace.user?.userId)
      .map((signIn) => {
        const work = describeWork(signIn);
        return work ? `${signIn.email} (${work})` : signIn.email;
      })
      .join(', '),
  );
  const lab = $derived(defaultLab(account.value?.labs ?? []));
  const who = $derived(
    joinFacts(
      workspace.user?.email ?? (others ? 'You are not signed in' : 'Not signed in'),
      lab && `Default lab: ${lab.name}`,
      credits.value &&
        plural(creditsLeft(credits.value.credits, Date.now()), 'credit') +
          (credits.value.stale ? ' when last checked' : ''),
    ),
  );
</script>

<div class="grow">
  <p class="clipped" title={who}>{who}</p>
  {#if others}
    <button
      type="button"
      class="link clipped"
      title={others}
      onclick={() => {
        navigation.open('account');
      }}
    >
      {workspace.user ? 'Also' : 'Still'} signed in: {others}
    </button>
  {/if}
</div>

<style>
  div {
    display: flex;
    gap: 12px;
    min-width: 0;
  }
  button {
    min-width: 0;
    white-space: nowrap;
  }
</style>
