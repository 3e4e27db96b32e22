<!-- Makes or changes a preset. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { ChosenOptions } from '../../shared/options';
  import { PRESET_NAME_LIMIT } from '../../shared/presets';
  import { resolveOptions } from '../../shared/resolve-options';
  import type { FolderView } from '../../shared/watch';
  import { call } from '../bridge';
  import Button from '../components/Button.svelte';
  import CheckboxField from '../components/CheckboxField.svelte';
  import { stopAtFaultyField } from '../components/faulty-field';
  import Field from '../components/Field.svelte';
  import Select from '../components/Select.svelte';
  import TaskError from '../components/TaskError.svelte';
  import type { PresetEntry } from '../stores/forms.svelte';
  import { Task } from '../stores/task.svelte';
  import { getWorkspace } from '../stores/workspace';
  import KeptByFolders from './KeptByFolders.svelte';
  import MoreOptions from './MoreOptions.svelte';
  import OptionSelect from './OptionSelect.svelte';
  import { savePreset } from './preset-actions';
  import PrivacyOptions from './PrivacyOptions.svelte';

  const NO_LAB = ' none';
  const blank = 'Leave open';

  const props: { entry: PresetEntry; folders: FolderView[]; close: () => void } = $props();
  const { entry, close } = untrack(() => ({ ...props }));
  const { saved } = entry;
  const workspace = getWorkspace();
  const { account } = workspace;
  const task = new Task();

  const { name, join, options } = $derived(entry);
  let fields = $state<HTMLElement>();

  // Only what the preset itself says is shown: a lab's rules apply when it is used.
  const { resolved } = resolveOptions({}, {}, null);
  const shown = $derived({ ...options, ...workspace.lockedOptions });
  const draft = $derived({ chosen: shown, resolved: { ...resolved, values: shown } });
  const labs = $derived.by(() => {
    const known = (account.value?.labs ?? []).map((lab) => ({ value: lab.id, label: lab.name }));
    const { lab } = shown;
    const other = lab && !known.some(({ value }) => value === lab) ? [{ value: lab, label: lab }] : [];
    return [...known, ...other, { value: NO_LAB, label: 'No lab' }];
  });

  function choose(change: ChosenOptions): Promise<void> {
    entry.options = { ...options, ...change };
    return Promise.resolve();
  }

  function setJoin(value: boolean): Promise<void> {
    entry.join = value;
    return Promise.resolve();
  }

  const save = () =>
    task.run(async () => {
      await stopAtFaultyField(fields);
      const preset = { name, options, join };
      if (await (saved ? call('presets:save', { preset, replace: true }) : savePreset(preset))) close();
    });
</script>

<Field label="Preset name">
  {#snippet children(control)}
    <input
      {...control}
      type="text"
      maxlength={PRESET_NAME_LIMIT}
      readonly={saved !== undefined}
      bind:value={entry.name}
      {@attach (input: HTMLInputElement) => {
        input.focus();
      }}
    />
  {/snippet}
</Field>
<Field label="Lab" lockedBy={workspace.lockOf('lab')}>
  {#snippet children(control)}
    <Select
      {...control}
      {blank}
      choices={labs}
      value={shown.lab === null ? NO_LAB : shown.lab}
      save={(lab?: string) => choose({ lab: lab === NO_LAB ? null : lab })}
    />
  {/snippet}
</Field>
<div class="pairs">
  <OptionSelect {draft} {choose} {blank} option="sampleType" />
  <OptionSelect {draft} {choose} {blank} option="moleculeType" />
  <OptionSelect {draft} {choose} {blank} option="platform" />
  <OptionSelect {draft} {choose} {blank} option="kit" />
</div>
<CheckboxField
  label="Join each sample’s files"
  hint="Its lanes or batches are sent as one file per mate."
  checked={join}
  save={setJoin}
/>
<div class="stack" bind:this={fields}>
  <PrivacyOptions chosen={shown} {choose} />
  <MoreOptions {draft} {choose} bind:refusedLimits={entry.refusedLimits} />
</div>
{#if saved?.folders.length}
  <p class="muted small name">Changes reach runs in progress and later ones in {saved.folders.join(', ')}.</p>
  <KeptByFolders preset={{ name, options, join }} folders={props.folders} />
{/if}
<TaskError {task} />
<div class="row">
  <Button variant="primary" disabled={task.busy} onclick={save}>Save preset</Button>
  <Button onclick={close}>Cancel</Button>
</div>

<style>
  .pairs {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 8px;
  }
</style>
