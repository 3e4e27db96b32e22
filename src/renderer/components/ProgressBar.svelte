<script lang="ts">
  import type { Tone } from './appearance';

  type Props = { label: string; done: number; total: number; tone?: Tone };
  const { label, done, total, tone = 'info' }: Props = $props();

  // Rounded down, so that 100% is never shown early.
  const percent = $derived(total > 0 ? Math.min(100, Math.floor((done / total) * 100)) : 0);
</script>

<div class="track tone-{tone}" role="progressbar" aria-label={label} aria-valuenow={percent}>
  <div class="fill" style:width="{percent}%"></div>
</div>

<style>
  .track {
    height: 6px;
    min-width: 60px;
    overflow: hidden;
    border-radius: 3px;
    background: var(--line);
  }
  .fill {
    height: 100%;
    background: var(--tone);
  }
  @media (forced-colors: active) {
    .fill {
      background: Highlight;
    }
  }
</style>
