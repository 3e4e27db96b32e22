<!-- Where a run is, and what can be done about it as a whole. -->
<script lang="ts">
  import { plural } from '../../shared/format';
  import type { RunPage } from '../../shared/overview';
  import Badge from '../components/Badge.svelte';
  import TaskError from '../components/TaskError.svelte';
  import RunYield from '../folders/RunYield.svelte';
  import { Task } from '../stores/task.svelte';
  import { runStatus } from '../today/run-status';
  import Steps from '../today/Steps.svelte';
  import { joinFacts } from '../wording';
  import RunActions from './RunActions.svelte';
  import TopUp from './TopUp.svelte';

  const { run }: { run: RunPage } = $props();
  const task = new Task();

  const { name, path, stage, detail, sampleCount, watched, needs, analyses, samples } = $derived(run);
  const credits = $derived(analyses.reduce((sum, analysis) => sum + (analysis.credits ?? 0), 0));
  const canTopUp = $derived(samples.some(({ outcome, interim }) => outcome === 'analysed' && !interim));
</script>

<section class="card stack" aria-label="Where it is">
  <div class="row">
    <Badge {...runStatus(stage)} />
    <p class="about muted small name" title={path}>
      {joinFacts(
        sampleCount > 0 && plural(sampleCount, 'sample'),
        watched?.facts?.flowCell,
        watched?.facts?.date,
        analyses.length === 0 && run.ownerEmail,
        analyses.length > 1 && credits > 0 && `about ${plural(credits, 'credit')} in all`,
      )}
    </p>
    {#if watched}<RunActions run={watched} {task} except={needs.map(({ remedy }) => remedy.type)} />{/if}
    {#if canTopUp}<TopUp />{/if}
  </div>
  <!-- Left out where the page says it already: in the "Needs you" cards, or on an uploading submission's card. -->
  {#if detail && stage !== 'needs-you' && !run.upload}<p class="name" role="status">
      {detail}
      {#if watched?.code === 'marker'}<span class="muted">{watched.detail}</span>{/if}
    </p>{/if}
  <TaskError {task} />
  <Steps {run} />
  {#if watched && (watched.state === 'waiting' || watched.code === 'stalled')}
    <RunYield {name} points={watched.yield} />
  {/if}
</section>

<style>
  section {
    gap: 8px;
    padding: 10px 14px;
  }
  .about {
    flex: 1 1 200px;
  }
</style>
