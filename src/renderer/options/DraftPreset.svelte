<!-- Fills a draft's options from a preset, or saves them as one. -->
<script lang="ts">
  import Save from '@lucide/svelte/icons/save';
  import Trash from '@lucide/svelte/icons/trash-2';
  import type { DraftView } from '../../shared/draft-view';
  import { withoutLocked } from '../../shared/locked-options';
  import { PRESET_NAME_LIMIT, sameChoices, type Preset } from '../../shared/presets';
  import { call } from '../bridge';
  import Button from '../components/Button.svelte';
  import Field from '../components/Field.svelte';
  import Select from '../components/Select.svelte';
  import TaskError from '../components/TaskError.svelte';
  import { Query } from '../stores/query.svelte';
  import { Task } from '../stores/task.svelte';
  import { getWorkspace } from '../stores/workspace';
  import { deletePreset, savePreset } from './preset-actions';

  type Props = { draft: DraftView; use: (preset: Preset | undefined) => Promise<void> };
  const { draft, use }: Props = $props();
  const presets = new Query(() => call('presets:list'), { topics: ['presets', 'folders'] });
  const workspace = getWorkspace();
  const task = new Task();

  let lastChosen = $state<string>();
  let newName = $state<string | null>(null);
  let chooser = $state<HTMLElement>();

  const all = $derived(presets.value ?? []);
  // A locked value is not the person's own, and must not outlive its lock in a preset.
  const open = (options: DraftView['chosen']) => withoutLocked(options, workspace.lockedOptions);
  const choices = $derived({ options: open(draft.chosen), join: draft.join });
  const { lab, codedNames, removeHost, columns, values } = $derived(draft.chosen);
  // A preset shows as chosen only while the draft's options equal its own. A lab, privacy option or mapping
  // that it leaves unset is not compared.
  const matching = $derived(
    all.filter((own) =>
      sameChoices(
        { ...own, options: open({ lab, codedNames, removeHost, columns, values, ...own.options }) },
        choices,
      ),
    ),
  );
  const shown = $derived(matching.find(({ name }) => name === lastChosen) ?? matching[0]);

  function choose(name?: string) {
    lastChosen = name;
    task.error = null;
    return use(all.find((own) => own.name === name));
  }

  function stopNaming() {
    newName = null;
    chooser?.querySelector('select')?.focus();
  }

  const save = (name: string) =>
    task.run(async () => {
      const saved = await savePreset({ name, ...choices });
      if (!saved) return;
      lastChosen = saved.name;
      stopNaming();
    });
</script>

<Field label="Preset" error={presets.error ?? undefined}>
  {#snippet children(control)}
    <div class="row" bind:this={chooser}>
      <Select
        {...control}
        choices={all.map(({ name }) => ({ value: name, label: name }))}
        blank="None"
        value={shown?.name}
        save={choose}
      />
      <Button
        icon={Save}
        aria-label="Save these options as a preset"
        onclick={() => (newName = lastChosen ?? '')}
      />
      {#if shown?.policy === null}
        <Button
          icon={Trash}
          aria-label="Delete this preset"
          onclick={() => task.run(() => deletePreset(shown.name))}
        />
      {/if}
    </div>
  {/snippet}
</Field>
{#if newName !== null}
  <form
    onsubmit={(event) => {
      event.preventDefault();
      void save(newName ?? '');
    }}
  >
    <Field label="Preset name">
      {#snippet children(control)}
        <div class="row">
          <input
            {...control}
            type="text"
            maxlength={PRESET_NAME_LIMIT}
            bind:value={newName}
            {@attach (input: HTMLInputElement) => {
              input.focus();
            }}
          />
          <Button type="submit" disabled={task.busy}>Save</Button>
          <Button onclick={stopNaming}>Cancel</Button>
        </div>
      {/snippet}
    </Field>
  </form>
{/if}
<TaskError {task} />

<style>
  .row {
    flex-wrap: nowrap;
    gap: 4px;
  }
  .row :global(:is(select, input)) {
    flex: 1;
    min-width: 0;
  }
</style>
