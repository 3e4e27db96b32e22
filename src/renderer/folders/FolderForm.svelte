<!-- Adds or changes a folder. Nothing is in force until its button is pressed. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { plural } from '../../shared/format';
  import { overPreset } from '../../shared/presets';
  import { resolveOptions } from '../../shared/resolve-options';
  import { call } from '../bridge';
  import Button from '../components/Button.svelte';
  import { stopAtFaultyField } from '../components/faulty-field';
  import Loaded from '../components/Loaded.svelte';
  import Screen from '../components/Screen.svelte';
  import TaskError from '../components/TaskError.svelte';
  import type { FolderEntry } from '../stores/forms.svelte';
  import { Query } from '../stores/query.svelte';
  import { Task } from '../stores/task.svelte';
  import { getWorkspace } from '../stores/workspace';
  import { fileNameOf } from '../wording';
  import ExistingRuns from './ExistingRuns.svelte';
  import FolderOptions from './FolderOptions.svelte';
  import FolderPreset from './FolderPreset.svelte';
  import FolderRules from './FolderRules.svelte';

  const props: { entry: FolderEntry; close: () => void } = $props();
  const { entry, close } = untrack(() => ({ ...props }));
  const { path, saved } = entry;
  const workspace = getWorkspace();
  const task = new Task();

  const { config, includeExisting } = $derived(entry);
  let fields = $state<HTMLElement>();

  const preview = new Query(() => call('folders:preview', { path }), { enabled: () => !saved });
  const finished = $derived(preview.value?.filter((run) => run.finished).length ?? 0);
  const presets = new Query(() => call('presets:list'), { topics: ['presets', 'folders'] });
  const preset = $derived(
    presets.value?.find(({ name }) => name === config.preset) ??
      (saved?.preset?.name === config.preset ? saved.preset : null),
  );
  const inForce = $derived(overPreset(preset, config));
  const options = $derived({ ...inForce.options, ...workspace.lockedOptions });
  const { resolved } = $derived(resolveOptions(options, {}, workspace.account.value ?? null));
  const needsSampleType = $derived(!resolved.values.sampleType && !config.requireSheet && !config.sheetsDir);

  // Clears the error from saving as soon as any setting changes. The snapshot is there only to track them
  // all.
  $effect(() => {
    $state.snapshot([config, entry.refusedTimes, entry.refusedLimits]);
    task.error = null;
  });

  const save = () =>
    task.run(async () => {
      await stopAtFaultyField(fields);
      if (needsSampleType)
        throw new Error('Choose a sample type, or have each run wait for a sheet that gives it.');
      const entered = $state.snapshot(config);
      // Saves the lab that is shown, so that a later change of the account's default does not move the
      // folder. A lab that comes from the preset is not copied.
      const isPresets = entered.options.lab === undefined && preset?.options.lab !== undefined;
      const lab = isPresets ? undefined : (resolved.lab?.id ?? null);
      const settings = { ...entered, options: { ...entered.options, lab } };
      if (saved) await call('folders:update', { id: saved.id, config: settings });
      else await call('folders:add', { path, config: settings, includeExisting });
      close();
    });
</script>

<Screen title="{saved ? 'Edit' : 'Watch'} {fileNameOf(path) || path}">
  <div class="card padded stack">
    <p class="muted small name">{path}</p>
    {#if saved}
      <p>Changes apply to runs in progress and to later ones.</p>
    {:else}
      <Loaded query={preview}>
        {#snippet children(runs)}<ExistingRuns
            {runs}
            bind:includeExisting={entry.includeExisting}
          />{/snippet}
      </Loaded>
    {/if}
  </div>
  <Loaded query={workspace.account}>
    {#snippet children({ labs })}
      <div class="columns" bind:this={fields}>
        <FolderOptions
          bind:options={entry.config.options}
          bind:refusedLimits={entry.refusedLimits}
          {resolved}
          {labs}
          {needsSampleType}
          inForce={options}
        >
          <FolderPreset bind:config={entry.config} presets={presets.value ?? []} />
        </FolderOptions>
        <FolderRules bind:config={entry.config} bind:refused={entry.refusedTimes} joins={inForce.join} />
      </div>
    {/snippet}
  </Loaded>
  <div class="bar stack">
    <TaskError {task} />
    <div class="row">
      <p class="grow muted name">
        Runs are submitted as {workspace.user?.email}{resolved.lab
          ? ` to ${resolved.lab.name}`
          : ', with no lab'}.
      </p>
      <Button onclick={close}>Cancel</Button>
      <Button variant="primary" disabled={task.busy || !workspace.account.value} onclick={save}>
        {#if saved}Save changes{:else if includeExisting}Start watching and send {plural(
            finished,
            'run',
          )}{:else}Start watching{/if}
      </Button>
    </div>
  </div>
</Screen>

<style>
  .card {
    gap: 4px;
    padding-block: 10px;
  }
  /* Keeps the focused field clear of the bar. */
  .columns :global(:is(input, select, button, summary)) {
    scroll-margin-bottom: 130px;
  }
  .bar {
    position: sticky;
    bottom: 0;
    gap: 8px;
    margin: auto -20px -14px;
    padding: 10px 20px;
    border-top: 1px solid var(--line);
    background: var(--surface);
  }
  @media (height < 500px) {
    .bar {
      position: static;
    }
  }
</style>
