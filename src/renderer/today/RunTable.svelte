<script lang="ts">
  import { plural } from '../../shared/format';
  import { RUN_STEPS, type RunRow } from '../../shared/overview';
  import Badge from '../components/Badge.svelte';
  import ProgressBar from '../components/ProgressBar.svelte';
  import { getWorkspace } from '../stores/workspace';
  import { describeTransfer, joinFacts } from '../wording';
  import { runStatus, STEP_LABELS } from './run-status';
  import StepMark from './StepMark.svelte';

  const { runs }: { runs: RunRow[] } = $props();
  const workspace = getWorkspace();

  function factsOf({ sampleCount, ownerEmail, stage, detail, steps }: RunRow): string {
    const isUnsaved = steps.some(({ step, state }) => step === 'saved' && state === 'none');
    return joinFacts(
      sampleCount > 0 && plural(sampleCount, 'sample'),
      ownerEmail !== workspace.user?.email && ownerEmail,
      stage === 'done' && isUnsaved && 'Results are at the service',
      detail,
    );
  }
</script>

<div class="scroll-x">
  <table aria-label="Runs">
    <thead>
      <tr>
        <th>Run</th>
        <th class="step">Status</th>
        {#each RUN_STEPS as step (step)}<th class="step">{STEP_LABELS[step]}</th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each runs as run (run.key)}
        <tr>
          <th scope="row" class="name">
            <button
              type="button"
              class="link"
              title={run.path}
              onclick={() => {
                workspace.navigation.openRun({ key: run.key });
              }}
            >
              {run.name}
            </button>
            <p class="muted small">{factsOf(run)}</p>
            {#if run.upload}
              <div class="upload">
                <ProgressBar
                  label="Upload of {run.name}"
                  done={run.upload.bytesSent}
                  total={run.upload.bytes}
                  tone={runStatus(run.stage).tone}
                />
                <p class="muted small">{describeTransfer(run.upload)}</p>
              </div>
            {/if}
          </th>
          <td><Badge {...runStatus(run.stage)} /></td>
          {#each run.steps as step (step.step)}<td><StepMark {step} of={run.sampleCount} /></td>{/each}
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
  .step {
    width: 118px;
  }
  tbody th {
    min-width: 180px;
  }
  tbody :is(th, td) {
    vertical-align: top;
  }
  th > .link {
    padding: 0;
  }
  /* Where the table fits, the names of the steps stay in sight over a long list. */
  @media (width >= 1200px) {
    .scroll-x {
      overflow-x: visible;
    }
    thead {
      position: sticky;
      z-index: 1;
      top: 0;
      background: var(--surface);
      box-shadow: 0 1px var(--line);
    }
    .link {
      scroll-margin-top: 40px;
    }
  }
  .upload {
    display: grid;
    gap: 2px;
    margin-top: 4px;
  }
</style>
