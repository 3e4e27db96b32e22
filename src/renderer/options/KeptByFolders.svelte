<!-- Warns of each folder that uses this preset but overrides some of its options. -->
<script lang="ts">
  import { keptOverPreset, type Preset } from '../../shared/presets';
  import type { FolderView } from '../../shared/watch';
  import Banner from '../components/Banner.svelte';
  import { fileNameOf } from '../wording';

  const { preset, folders }: { preset: Preset; folders: FolderView[] } = $props();
</script>

{#each folders.filter((folder) => folder.preset?.name === preset.name) as { id, path, config, policy } (id)}
  {const kept = $derived(keptOverPreset(preset, config))}
  {#if kept.length > 0}
    <Banner tone="warning" compact>
      The folder {fileNameOf(path) || path} keeps its own {kept.join(', ')}.
      {#if policy !== 'locked'}To change that, edit it under Watched folders and press “Use the preset’s”.{/if}
    </Banner>
  {/if}
{/each}
