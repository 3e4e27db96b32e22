<script lang="ts">
  import { keptOverPreset, PRESET_OPTION_KEYS, type Preset } from '../../shared/presets';
  import type { FolderConfig } from '../../shared/watch';
  import Button from '../components/Button.svelte';
  import Field from '../components/Field.svelte';
  import Select from '../components/Select.svelte';

  let { config = $bindable(), presets }: { config: FolderConfig; presets: Preset[] } = $props();

  const find = (name?: string | null) => presets.find((own) => own.name === name);
  const preset = $derived(find(config.preset));
  const overlaid = $derived(preset ? keptOverPreset(preset, config) : []);
  const hint = $derived.by(() => {
    if (!preset) return undefined;
    const keepsLab = preset.options.lab === undefined;
    const own = [...(keepsLab ? ['lab'] : []), ...overlaid];
    const reach = 'Later changes to the preset reach this folder';
    return own.length > 0 ? `${reach}, but it keeps its own ${own.join(', ')}.` : `${reach}.`;
  });

  /** The folder gives up its own choice of whatever the preset sets. */
  function choose(name?: string): Promise<void> {
    const chosen = find(name);
    const givenUp = PRESET_OPTION_KEYS.filter((key) => chosen?.options[key] !== undefined);
    const options = { ...config.options, ...Object.fromEntries(givenUp.map((key) => [key, undefined])) };
    config = { ...config, preset: name ?? null, options, join: chosen ? undefined : config.join };
    return Promise.resolve();
  }
</script>

{#if presets.length > 0}
  <div>
    <Field label="Preset" {hint}>
      {#snippet children(control)}
        <Select
          {...control}
          choices={presets.map(({ name }) => ({ value: name, label: name }))}
          blank="None"
          value={preset?.name}
          save={choose}
        />
      {/snippet}
    </Field>
    {#if overlaid.length > 0}<Button variant="quiet" onclick={() => choose(preset?.name)}>
        Use the preset’s
      </Button>{/if}
  </div>
{/if}
