<script lang="ts">
  import type { RunRow } from '../../shared/overview';
  import { STEP_LABELS } from './run-status';
  import StepMark from './StepMark.svelte';

  const { run }: { run: RunRow } = $props();
</script>

<ol aria-label="Steps">
  {#each run.steps as step (step.step)}
    <li>
      <p class="muted small">{STEP_LABELS[step.step]}</p>
      <StepMark {step} of={run.sampleCount} />
    </li>
  {/each}
</ol>

<style>
  ol {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(110px, 1fr));
    gap: 8px;
    list-style: none;
  }
  p {
    font-weight: 600;
  }
</style>
