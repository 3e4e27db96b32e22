<!-- What was found in the drop: samples, their statistics, the files to send and what was left out. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { DraftView, SampleView } from '../../shared/draft-view';
  import Button from '../components/Button.svelte';
  import Tabs from '../components/Tabs.svelte';
  import { getWorkspace } from '../stores/workspace';
  import type { DraftEditor } from './draft-editor';
  import DraftFooter from './DraftFooter.svelte';
  import FileList from './FileList.svelte';
  import LeftOut from './LeftOut.svelte';
  import LimitVerdict from './LimitVerdict.svelte';
  import Problems from './Problems.svelte';
  import RemarkBanner from './RemarkBanner.svelte';
  import SampleDetails from './SampleDetails.svelte';
  import { Grid } from './samples/grid.svelte';
  import SampleTable from './samples/SampleTable.svelte';
  import TableTools from './samples/TableTools.svelte';
  import SheetColumns from './sheet/SheetColumns.svelte';
  import Statistics from './statistics/Statistics.svelte';
  import { yieldsOf } from './statistics/yields';
  import TopUp from './TopUp.svelte';

  const EDIT_WORDS: Record<NonNullable<DraftView['lastEdit']>, string> = {
    options: 'the last change of options',
    samples: 'the last change in the table',
    merge: 'the merge',
    split: 'the split',
    'put-back': 'putting files back',
    'import-sheet': 'the import of the sheet',
    'dismiss-problems': 'dismissing the sheet’s problems',
    'top-up': 'adding the earlier reads',
    'override-qc': 'the override of the limits',
    'allow-incomplete': 'allowing an incomplete run',
    'carried-over': 'the earlier edits',
  };

  const { draft, editor }: { draft: DraftView; editor: DraftEditor } = $props();
  const { account } = getWorkspace();
  const grid = new Grid(
    untrack(() => editor),
    () => ({ draft, labs: draft.runOwner?.labs ?? account.value?.labs ?? [] }),
  );

  // With no samples, what was left out is the explanation.
  let open = $state(untrack(() => (draft.samples.length > 0 ? 'samples' : 'left-out')));
  let shownId = $state<string | null>(null);

  const tabs = $derived([
    { id: 'samples', label: 'Samples', count: draft.sampleCount },
    { id: 'statistics', label: 'Statistics' },
    { id: 'files', label: 'Files to send' },
    { id: 'left-out', label: 'Left out', count: draft.leftOutCount },
  ]);
  const yields = $derived(yieldsOf(draft));
  const shown = $derived(draft.samples.find(({ id }) => id === shownId));
  const show = ({ id }: SampleView) => (shownId = id);
</script>

<section class="card" aria-label="Review">
  <header class="row">
    <Tabs label="Parts of the draft" {tabs} bind:open />
    <div class="small">
      <Button
        variant="quiet"
        title={draft.lastEdit ? `Takes back ${EDIT_WORDS[draft.lastEdit]}` : undefined}
        disabled={draft.lastEdit === null}
        repeats
        onclick={editor.undo}
      >
        Undo
      </Button>
      <Button variant="quiet" onclick={() => editor.importSheet()}>Import sheet…</Button>
      {#if draft.sheetTable}<SheetColumns {draft} table={draft.sheetTable} {editor} />{/if}
      <Button variant="quiet" onclick={() => editor.saveTemplate()}>Save template…</Button>
    </div>
  </header>
  {#if draft.verdict}<LimitVerdict verdict={draft.verdict} {editor} />{/if}
  <Problems {draft} {editor} />
  <TopUp topUp={draft.topUp} {editor} />
  <div class="panel" role="tabpanel" aria-label={tabs.find(({ id }) => id === open)?.label}>
    {#if open === 'samples'}
      <TableTools {draft} {grid} />
      <SampleTable {grid} missing={draft.missing} protection={draft.protection} {yields} {show} />
    {:else if open === 'statistics'}
      <Statistics {draft} {yields} {show} />
    {:else if open === 'files'}
      <FileList {editor} />
    {:else}
      <LeftOut {editor} />
    {/if}
  </div>
  <RemarkBanner remark={editor.remark} />
  <DraftFooter {draft} {editor} />
</section>
{#if shown}<SampleDetails {editor} sample={shown} onclose={() => (shownId = null)} />{/if}

<style>
  section,
  .panel {
    display: flex;
    flex-direction: column;
    overflow: hidden;
  }
  header {
    flex: none;
    justify-content: space-between;
    gap: 0;
    padding-inline: 5px;
    border-bottom: 1px solid var(--line);
  }
  .panel {
    flex: 1;
  }
  @media (width < 1000px) or (height < 560px) {
    .panel {
      flex: none;
      height: 320px;
    }
  }
</style>
