<!-- Tells of samples whose names were sent before from another run, and offers to add those reads. -->
<script lang="ts">
  import type { TopUpView } from '../../shared/top-up';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import type { DraftEditor } from './draft-editor';

  const { topUp, editor }: { topUp: TopUpView; editor: DraftEditor } = $props();
</script>

{#if topUp.added !== null || topUp.offer !== null || topUp.obstacles.length > 0}
  <div class="top-up small">
    {#if topUp.offer !== null}
      <Banner tone="warning" compact>
        {topUp.offer}
        {#snippet actions()}
          <Button onclick={() => editor.apply({ type: 'top-up' })}>Add those reads</Button>
        {/snippet}
      </Banner>
    {/if}
    {#if topUp.added !== null}<Banner tone="info" compact>{topUp.added}</Banner>{/if}
    {#if topUp.obstacles.length > 0}
      <Banner tone="warning" compact>
        {topUp.obstacles[0]}
        {#if topUp.obstacles.length > 1}
          <details>
            <summary>Other names that were sent before</summary>
            {#each topUp.obstacles.slice(1) as obstacle (obstacle)}<p>{obstacle}</p>{/each}
          </details>
        {/if}
      </Banner>
    {/if}
  </div>
{/if}

<style>
  .top-up {
    --control-height: 26px;
    display: grid;
    flex: none;
    gap: 4px;
    max-height: 160px;
    padding: 6px 8px 0;
    overflow-y: auto;
  }
</style>
