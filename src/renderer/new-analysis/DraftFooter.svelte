<script lang="ts">
  import type { DraftView } from '../../shared/draft-view';
  import { formatBytes, formatCount, plural } from '../../shared/format';
  import { hasLimits } from '../../shared/limits';
  import { call } from '../bridge';
  import Button from '../components/Button.svelte';
  import ProgressBar from '../components/ProgressBar.svelte';
  import { confirmation } from '../stores/confirmation.svelte';
  import { getWorkspace } from '../stores/workspace';
  import { joinFacts } from '../wording';
  import type { DraftEditor } from './draft-editor';

  const { draft, editor }: { draft: DraftView; editor: DraftEditor } = $props();
  const { intake } = getWorkspace();

  const included = $derived(draft.samples.filter(({ excluded }) => !excluded));
  const sum = (key: 'fileCount' | 'bytes') => included.reduce((total, sample) => total + sample[key], 0);
  const excludedCount = $derived(draft.samples.length - included.length);

  const close = () => editor.editing.run(() => call('drafts:discard', { id: editor.id }));

  async function discard() {
    const confirmed = await confirmation.ask({
      title: `Discard the draft “${draft.name}”?`,
      message: 'Its sample names and options are forgotten. Your files stay where they are.',
      confirm: 'Discard',
      decline: 'Keep draft',
    });
    if (confirmed) await close();
  }
</script>

<div class="row small muted footer">
  <p>
    {joinFacts(
      plural(sum('fileCount'), 'file'),
      formatBytes(sum('bytes')),
      excludedCount > 0 && `${plural(excludedCount, 'sample')} excluded`,
      draft.missing.length > 0 && `${formatCount(draft.missing.length)} with no reads`,
    )}
  </p>
  <div class="row grow">
    {#if draft.checking}
      <ProgressBar label="Checking the reads" done={draft.checking.bytesDone} total={draft.checking.bytes} />
      <span class="grow clipped">
        Checking reads. {hasLimits(draft.chosen) ? 'Submit waits for the limits.' : 'You need not wait.'}
      </span>
    {:else if draft.countingHost}
      · Counting host reads. You need not wait.
    {:else if included.length > 0 && included.every(({ stats }) => stats)}
      · Checks finished
    {/if}
  </div>
  {#if draft.runId === undefined}
    <Button variant="quiet" onclick={() => intake.pick('files', editor.id)}>Add files…</Button>
    <Button variant="quiet" onclick={discard}>Discard draft</Button>
  {:else}
    <Button variant="quiet" title="Your changes stay with the run" onclick={close}>Close review</Button>
  {/if}
</div>

<style>
  .footer {
    --control-height: 26px;
    flex: none;
    gap: 0 6px;
    padding: 2px 6px 2px 14px;
    border-top: 1px solid var(--line);
  }
</style>
