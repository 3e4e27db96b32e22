<!-- The coded name that the service has, shown beside the real one. -->
<script lang="ts">
  const { code }: { code: string | null | undefined } = $props();
</script>

{#if code}<span class="muted small name" title="Its name at the service">{code}</span>{/if}

<style>
  span {
    font-weight: 400;
  }
</style>
