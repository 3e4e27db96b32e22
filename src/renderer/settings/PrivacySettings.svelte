<script lang="ts">
  import { formatBytes, plural } from '../../shared/format';
  import {
    coverageWarning,
    describeSelfTest,
    HUMAN,
    INDEX_STEPS,
    isSameIndexName,
    PUBLISHED_INDEX,
    WITHOUT_INDEX,
    type HostIndexView,
  } from '../../shared/host-indexes';
  import { call } from '../bridge';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import Field from '../components/Field.svelte';
  import Loaded from '../components/Loaded.svelte';
  import ProgressBar from '../components/ProgressBar.svelte';
  import TaskError from '../components/TaskError.svelte';
  import { confirmation } from '../stores/confirmation.svelte';
  import { Query } from '../stores/query.svelte';
  import { Task } from '../stores/task.svelte';
  import { getWorkspace } from '../stores/workspace';

  const workspace = getWorkspace();
  const indexes = new Query(() => call('host-indexes:list'), { topics: ['host-indexes'] });
  const status = new Query(() => call('host-indexes:work'), { topics: ['host-indexes', 'index-work'] });
  const task = new Task();
  const work = $derived(status.value?.work);
  let name = $state('');

  const has = (wanted: string) => indexes.value?.some((index) => isSameIndexName(index.name, wanted));

  async function mayTake(wanted: string): Promise<boolean> {
    if (!has(wanted)) return true;
    return confirmation.ask({
      title: `Replace “${wanted}”?`,
      message: 'Uploads that use it and are not finished will begin again with the new index.',
      confirm: 'Replace',
      decline: 'Keep it',
    });
  }

  async function add() {
    if (await mayTake(name)) await call('host-indexes:add', { name });
  }

  async function download() {
    if (await mayTake(HUMAN)) await call('host-indexes:fetch');
  }

  async function remove(index: HostIndexView) {
    const question = { title: `Remove “${index.name}”?`, message: WITHOUT_INDEX };
    if (await confirmation.ask({ ...question, confirm: 'Remove', decline: 'Keep it' }))
      await call('host-indexes:remove', { name: index.name });
  }
</script>

<section class="card padded stack" aria-labelledby="privacy">
  <h2 id="privacy">Privacy</h2>
  <p class="muted">
    A host index tells which reads are the patient’s own, so that most of them can stay on this computer.
    Choose one in the options of an analysis or a watched folder.
    {#if workspace.app.practice}Practice samples hold reads of a made-up host, whose index is ready here.{/if}
  </p>
  <Loaded query={indexes}>
    {#snippet children(all: HostIndexView[])}
      {#each all as index (index.name)}
        <div class="row unbroken">
          <div class="grow name">
            <strong>{index.name}</strong>
            <span class="muted small">{plural(index.keys, 'key')}, {formatBytes(index.bytes)}</span>
            <p class="small">{describeSelfTest(index.selfTest)}</p>
          </div>
          <Button
            aria-label="Remove {index.name}"
            disabled={Boolean(work)}
            onclick={() => task.run(() => remove(index))}
          >
            Remove…
          </Button>
        </div>
        {#if coverageWarning(index)}<Banner tone="warning" compact>{coverageWarning(index)}</Banner>{/if}
      {:else}
        <p>There is no host index yet.</p>
      {/each}
    {/snippet}
  </Loaded>
  <TaskError {task} />
  {#if work}
    <div class="row unbroken">
      <div class="grow name">
        <p>
          <span role="status"><strong>{work.name}</strong>: {INDEX_STEPS[work.step]}</span>
          {#if work.step === 'downloading' && work.total > 0}
            <span class="muted small">{formatBytes(work.done)} of {formatBytes(work.total)}</span>
          {/if}
        </p>
        <ProgressBar label={INDEX_STEPS[work.step]} done={work.done} total={work.total} />
      </div>
      <Button onclick={() => task.run(() => call('host-indexes:stop'))}>Stop</Button>
    </div>
  {:else}
    {#if status.value?.failure && !task.error}<Banner tone="error" compact>
        {status.value.failure}
      </Banner>{/if}
    {#if !workspace.app.practice}
      <div class="row">
        <Button onclick={() => task.run(download)}>
          Download the human index ({formatBytes(PUBLISHED_INDEX.bytes)})
        </Button>
      </div>
    {/if}
    <Field
      label="Name of an index to add from a file"
      hint="The file is a Deacon index, or a genome as FASTA."
    >
      {#snippet children(control)}
        <div class="row unbroken">
          <input type="text" class="grow" spellcheck="false" {...control} bind:value={name} />
          <Button disabled={task.busy} onclick={() => task.run(add)}>Add from file…</Button>
        </div>
      {/snippet}
    </Field>
  {/if}
</section>

<style>
  .unbroken {
    flex-wrap: nowrap;
  }
</style>
