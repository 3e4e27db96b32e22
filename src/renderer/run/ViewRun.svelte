<script lang="ts">
  import Dna from '@lucide/svelte/icons/dna';
  import Button from '../components/Button.svelte';
  import { getWorkspace } from '../stores/workspace';

  const { submissionId }: { submissionId: string } = $props();
  const { navigation } = getWorkspace();
</script>

<Button
  icon={Dna}
  onclick={() => {
    navigation.openRun({ submissionId });
  }}
>
  View run
</Button>
