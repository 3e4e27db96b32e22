<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { SampleView } from '../../shared/draft-view';
  import { formatBytes, plural } from '../../shared/format';
  import { describeHostCounts } from '../../shared/outgoing';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import { modal } from '../components/modal';
  import TaskError from '../components/TaskError.svelte';
  import { joinFacts } from '../wording';
  import type { DraftEditor } from './draft-editor';
  import FileList from './FileList.svelte';
  import { FIGURES, PLOTS } from './statistics/figures';
  import Plot from './statistics/Plot.svelte';

  type Props = { editor: DraftEditor; sample: SampleView; onclose: () => void };
  const { editor, sample, onclose }: Props = $props();
  const { name, barcode, stats, problem } = $derived(sample);
</script>

<dialog {@attach modal} aria-label={name} {onclose}>
  <div class="stack padded">
    <form method="dialog" class="row">
      <h2 class="name">{name}</h2>
      <p class="muted grow">
        {joinFacts(
          barcode !== name && barcode,
          sample.remoteName !== null && sample.remoteName !== name && `Sent as ${sample.remoteName}`,
          sample.negativeControl && 'Negative control',
          sample.positiveControl && 'Positive control',
          plural(sample.fileCount, 'file'),
          formatBytes(sample.bytes),
        )}
      </p>
      <Button type="submit" variant="quiet" icon={X} aria-label="Close" />
    </form>
    <TaskError task={editor.editing} />
    {#if sample.excluded}<Banner tone="neutral" compact>Not sent. {sample.exclusionReason}</Banner>{/if}
    {#if problem}<Banner tone={problem.severity} compact>{problem.message}</Banner>{/if}
    {#if sample.hostCounts}<p>Host removal: {describeHostCounts(sample.hostCounts)}.</p>{/if}
    {#if stats}
      <dl class="row">
        {#each FIGURES as { label, of } (label)}
          <div class="grow">
            <dt class="muted small">{label}</dt>
            <dd>{of(stats)}</dd>
          </div>
        {/each}
      </dl>
      <div class="plots">
        {#each PLOTS as { key, label } (key)}<div><Plot {label} histogram={stats[key]} large /></div>{/each}
      </div>
    {/if}
  </div>
  <FileList {editor} {sample} />
</dialog>

<style>
  dialog {
    width: 800px;
    padding: 0;
  }
  dd {
    font-size: 16px;
    font-weight: 600;
  }
  .plots {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 28px;
  }
</style>
