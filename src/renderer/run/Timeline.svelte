<script lang="ts">
  import type { RunPage } from '../../shared/overview';
  import { formatMoment } from '../wording';

  const { events }: { events: RunPage['timeline'] } = $props();
</script>

{#if events.length === 0}
  <p class="muted padded">Nothing has happened to this run yet.</p>
{:else}
  <ol aria-label="Timeline">
    {#each events as { time, title, message }, at (at)}
      <li>
        <time class="muted nowrap" datetime={time}>{formatMoment(time)}</time>
        <p class="name"><strong>{title}</strong><br />{message}</p>
      </li>
    {/each}
  </ol>
{/if}

<style>
  ol {
    display: grid;
    grid-template-columns: max-content minmax(0, 1fr);
    gap: 8px 20px;
    padding: 10px 14px;
  }
  li {
    display: grid;
    grid-column: span 2;
    grid-template-columns: subgrid;
  }
  strong {
    font-weight: 600;
  }
</style>
