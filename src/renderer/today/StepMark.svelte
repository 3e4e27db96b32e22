<!-- How far one step of a run has come: a sign, "93 of 96" and the time. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import CircleDashed from '@lucide/svelte/icons/circle-dashed';
  import Clock from '@lucide/svelte/icons/clock';
  import Minus from '@lucide/svelte/icons/minus';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import { formatCount } from '../../shared/format';
  import type { StepView } from '../../shared/overview';
  import type { Status } from '../components/appearance';
  import { formatDayAndTime, formatMoment } from '../wording';

  const MARKS: Record<StepView['state'], Status> = {
    ahead: { tone: 'neutral', icon: CircleDashed, label: 'Not yet' },
    going: { tone: 'info', icon: Clock, label: 'Under way' },
    done: { tone: 'success', icon: Check, label: 'Complete' },
    trouble: { tone: 'error', icon: TriangleAlert, label: 'Stopped' },
    none: { tone: 'neutral', icon: Minus, label: 'Does not apply' },
  };

  const { step, of }: { step: StepView; of: number } = $props();
  const mark = $derived(MARKS[step.state]);
  const isReached = $derived(step.state !== 'ahead' && step.state !== 'none');
  const isCounted = $derived(isReached && step.samples > 0);
  const isShort = $derived(step.state === 'done' && step.samples < of);
</script>

<div class="mark nowrap tone-{isShort ? 'warning' : mark.tone}" title={mark.label}>
  <mark.icon size={14} aria-hidden="true" />
  <p class={{ marked: isShort || step.state === 'trouble' }}>
    <span class={{ 'visually-hidden': isCounted || !isReached }}>{mark.label}</span>
    {#if isCounted}{formatCount(step.samples)} of {formatCount(of)}{/if}
  </p>
  {#if step.time}
    <time class="muted small" datetime={step.time} title={formatMoment(step.time)}>
      {formatDayAndTime(step.time)}
    </time>
  {/if}
</div>

<style>
  .mark {
    position: relative;
    display: grid;
    grid-template-columns: auto 1fr;
    align-items: center;
    column-gap: 5px;
    color: var(--tone);
  }
  p {
    min-height: 1.45em;
    color: var(--text);
  }
  .marked {
    color: var(--tone);
    font-weight: 600;
  }
  time {
    grid-column: 2;
  }
</style>
