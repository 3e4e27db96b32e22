<script lang="ts">
  import { describeChoices, describeImport, type PresetView } from '../../shared/presets';
  import { call } from '../bridge';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import Loaded from '../components/Loaded.svelte';
  import TaskError from '../components/TaskError.svelte';
  import { goToPart } from '../settings/go-to-part';
  import PolicyNote from '../settings/PolicyNote.svelte';
  import { PresetEntry } from '../stores/forms.svelte';
  import { Query } from '../stores/query.svelte';
  import { Task } from '../stores/task.svelte';
  import { getWorkspace } from '../stores/workspace';
  import KeptByFolders from './KeptByFolders.svelte';
  import { askingToReplace, deletePreset } from './preset-actions';
  import PresetForm from './PresetForm.svelte';

  const { account, forms } = getWorkspace();
  const presets = new Query(() => call('presets:list'), { topics: ['presets', 'folders'] });
  const folders = new Query(() => call('folders:list'), { topics: ['folders'] });
  const task = new Task();
  let done = $state<string | null>(null);

  const run = (work: () => Promise<unknown>) => {
    done = null;
    return task.run(work);
  };

  function close() {
    forms.preset = null;
    goToPart('presets');
  }

  async function exportAll() {
    const path = await call('presets:export');
    if (path) done = `Saved ${path}`;
  }

  async function importFile() {
    const outcome = await askingToReplace((replace) => call('presets:import', { replace }));
    if (outcome) done = describeImport(outcome);
  }

  function describe({ options, join }: PresetView): string {
    const lab = account.value?.labs.find(({ id }) => id === options.lab)?.name ?? options.lab;
    return describeChoices({ options: { ...options, lab }, join });
  }
</script>

<section class="card padded stack" aria-labelledby="presets">
  <h2 id="presets">Presets</h2>
  {#if forms.preset}
    <PresetForm entry={forms.preset} folders={folders.value ?? []} {close} />
  {:else}
    <Loaded query={presets}>
      {#snippet children(all: PresetView[])}
        {#each all as preset (preset.name)}
          <div class="row preset">
            <div class="grow name">
              <strong>{preset.name}</strong>
              <p class="muted small">{describe(preset)}</p>
              {#if preset.folders.length > 0}<p class="muted small">
                  Used by {preset.folders.join(', ')}
                </p>{/if}
              <KeptByFolders {preset} folders={folders.value ?? []} />
              <PolicyNote rule={preset.policy} />
            </div>
            {#if preset.policy !== 'locked'}<Button
                aria-label="Edit {preset.name}"
                onclick={() => (forms.preset = new PresetEntry(preset))}
              >
                Edit
              </Button>{/if}
            {#if preset.policy === null}
              <Button
                aria-label="Delete {preset.name}"
                disabled={preset.folders.length > 0}
                onclick={() => run(() => deletePreset(preset.name))}
              >
                Delete…
              </Button>{/if}
          </div>
        {:else}
          <p class="muted">
            A preset is a named set of options, for new analyses, watched folders and scripts.
          </p>
        {/each}
      {/snippet}
    </Loaded>
    <TaskError {task} />
    {#if done}<Banner tone="success" compact>{done}</Banner>{/if}
    <div class="row">
      <Button onclick={() => (forms.preset = new PresetEntry())}>New preset</Button>
      <Button onclick={() => run(importFile)}>Import presets…</Button>
      <Button disabled={!presets.value?.length} onclick={() => run(exportAll)}>Export presets…</Button>
    </div>
  {/if}
</section>

<style>
  .preset {
    flex-wrap: nowrap;
  }
</style>
