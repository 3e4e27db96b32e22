<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { formatCount } from '../../shared/format';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import type { Remark } from './remark.svelte';

  const NAMED = 3;

  const { remark }: { remark: Remark } = $props();
</script>

{#if remark.said}
  {const { text, unused = [] } = $derived(remark.said)}
  <div>
    <Banner tone={unused.length > 0 ? 'warning' : 'success'} compact>
      {text}
      {unused.slice(0, NAMED).join(' ')}
      {#if unused.length > NAMED}{formatCount(unused.length - NAMED)} more could not be used.{/if}
      {#snippet actions()}
        <Button
          variant="quiet"
          icon={X}
          aria-label="Dismiss"
          onclick={() => {
            remark.clear();
          }}
        />
      {/snippet}
    </Banner>
  </div>
{/if}

<style>
  div {
    --control-height: 22px;
    padding: 4px 8px;
  }
</style>
