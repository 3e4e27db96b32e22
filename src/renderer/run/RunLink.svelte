<!-- A run's name, which leads to its page. -->
<script lang="ts">
  import type { RunTarget } from '../stores/navigation.svelte';
  import { getWorkspace } from '../stores/workspace';

  const { target, name }: { target: RunTarget; name: string } = $props();
  const { navigation } = getWorkspace();
</script>

<button
  type="button"
  class="link name"
  onclick={() => {
    navigation.openRun(target);
  }}
>
  {name}
</button>
