<script lang="ts">
  import { formatBytes, plural } from '../../shared/format';
  import type { RunView } from '../../shared/watch';
  import { call } from '../bridge';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import { modal } from '../components/modal';
  import TaskError from '../components/TaskError.svelte';
  import { Task } from '../stores/task.svelte';

  /** `owner` says whose run it is, where it is a colleague's. */
  const { run, owner, close }: { run: RunView; owner: string | null; close: () => void } = $props();
  const id = $props.id();
  const task = new Task();
  let chosen = $state<string[]>([]);

  const specimens = $derived(
    run.samples.filter((sample) => !sample.negativeControl && !sample.positiveControl),
  );
  const controls = $derived(run.samples.filter((sample) => !specimens.includes(sample)));
  const yieldOf = ({ reads, bases, bytes }: RunView['samples'][number]) =>
    reads === undefined ? formatBytes(bytes) : `${plural(reads, 'read')} · ${plural(bases ?? 0, 'base')}`;

  const send = () =>
    task.run(async () => {
      await call('folders:analyse-now', { runId: run.id, sampleIds: [...chosen] });
      close();
    });
</script>

<dialog {@attach modal} aria-labelledby={id} onclose={close}>
  <div class="stack">
    <h2 {id} class="name">Analyse {run.name} now</h2>
    <p>Choose the samples that cannot wait. Their reads so far go ahead of other uploads.</p>
    <ul>
      {#each specimens as sample (sample.id)}
        <li>
          <label class="row">
            <input type="checkbox" value={sample.id} bind:group={chosen} />
            <span class="grow name">{sample.name}</span>
            <span class="muted small">{yieldOf(sample)}</span>
          </label>
        </li>
      {/each}
    </ul>
    <p class="name">
      {#if controls.length > 0}
        Controls go too: {controls.map((control) => `${control.name} (${yieldOf(control)})`).join(', ')}.
      {/if}
      {#if !controls.some(({ negativeControl }) => negativeControl)}
        No negative control is known for this run. If it has one, choose it too.
      {/if}
    </p>
    <Banner tone="warning">
      {owner}
      This is an extra analysis, and uses credits. The run carries on, and its final analysis uses credits again.
    </Banner>
    <TaskError {task} />
    <div class="row buttons">
      <Button onclick={close}>Cancel</Button>
      <Button variant="primary" disabled={chosen.length === 0 || task.busy} onclick={send}>
        {chosen.length > 0 ? `Analyse ${plural(chosen.length, 'sample')} now` : 'Analyse now'}
      </Button>
    </div>
  </div>
</dialog>

<style>
  ul {
    max-height: 220px;
    overflow-y: auto;
  }
  label {
    padding: 4px;
  }
</style>
