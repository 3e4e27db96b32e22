<!-- Asks about a sheet that is not understood, unless a preset has the answer already. -->
<script lang="ts">
  import type { DraftView } from '../../../shared/draft-view';
  import type { PresetView } from '../../../shared/presets';
  import type { SheetTable } from '../../../shared/sheet-mapping';
  import { call } from '../../bridge';
  import Button from '../../components/Button.svelte';
  import { Query } from '../../stores/query.svelte';
  import type { DraftEditor } from '../draft-editor';
  import { over, presetFor } from './answers';
  import MappingDialog from './MappingDialog.svelte';

  const { draft, table, editor }: { draft: DraftView; table: SheetTable; editor: DraftEditor } = $props();
  const presets = new Query(() => call('presets:list'), { topics: ['presets', 'folders'] });

  let isOpen = $state(false);
  let askedAbout: string | null = null;

  async function ask(saved: PresetView[]) {
    const preset = draft.chosen.columns ? undefined : presetFor(table, saved);
    if (preset) {
      await editor.choose({
        columns: preset.options.columns,
        values: over(preset.options.values, draft.chosen.values),
      });
      editor.remark.say({ text: `The sheet is read as the preset “${preset.name}” says.` });
    }
    isOpen = Boolean(editor.view.value?.sheetTable?.asks);
  }

  $effect(() => {
    if (!presets.value || table.asks === null || askedAbout === table.path) return;
    askedAbout = table.path;
    void ask(presets.value);
  });
</script>

<Button variant="quiet" onclick={() => (isOpen = true)}>Columns…</Button>
{#if isOpen}
  <MappingDialog {draft} {table} {editor} presets={presets.value ?? []} close={() => (isOpen = false)} />
{/if}
