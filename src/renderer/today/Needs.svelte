<script lang="ts">
  import { formatCount, plural } from '../../shared/format';
  import type { Need } from '../../shared/overview';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import { getWorkspace } from '../stores/workspace';
  import NeedCard from './NeedCard.svelte';

  /** As many as leave the first runs in sight. */
  const AT_FIRST = 4;

  const { needs }: { needs: Need[] } = $props();
  const workspace = getWorkspace();
  let showsAll = $state(false);
  const shown = $derived(showsAll ? needs : needs.slice(0, AT_FIRST));
  const queue = $derived(workspace.queue.value);
</script>

{#if needs.length > 0}
  <section class="stack" aria-label="Needs you">
    <h2>{plural(needs.length, 'thing needs', 'things need')} you</h2>
    {#each shown as need (need.id)}<NeedCard {need} />{/each}
    {#if shown.length < needs.length}
      <div>
        <Button onclick={() => (showsAll = true)}>Show all {formatCount(needs.length)}</Button>
      </div>
    {/if}
  </section>
{:else if workspace.user && queue && !queue.offline}
  <Banner tone={queue.paused > 0 ? 'neutral' : 'success'}>
    <strong>Nothing needs you.</strong>
    {#if queue.paused > 0}
      {plural(queue.paused, 'upload stays', 'uploads stay')} paused until somebody resumes.
    {:else if queue.active > 0}
      Uploads carry on by themselves.
    {/if}
  </Banner>
{/if}

<style>
  section {
    gap: 6px;
  }
</style>
