<script lang="ts">
  import type { Task } from '../stores/task.svelte';
  import Banner from './Banner.svelte';

  const { task }: { task: Task } = $props();
</script>

{#if task.error}<Banner tone="error">{task.error}</Banner>{/if}
