<!-- A browser that cannot open the sign-in page never calls back, so the addresses are tried from here too. -->
<script lang="ts">
  import { CONNECTION_LABELS } from '../../shared/settings';
  import { call } from '../bridge';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import { Query } from '../stores/query.svelte';
  import { getWorkspace } from '../stores/workspace';

  const { navigation } = getWorkspace();
  const faults = new Query(() => call('settings:try-saved-service'), { topics: ['settings'] });
</script>

{#each faults.value ?? [] as fault (fault.key)}
  <Banner tone="error">
    {fault.message}
    {#snippet actions()}
      <Button
        onclick={() => {
          navigation.openAddress(fault);
        }}
      >
        Check the {CONNECTION_LABELS[fault.key].toLowerCase()}
      </Button>
    {/snippet}
  </Banner>
{/each}
