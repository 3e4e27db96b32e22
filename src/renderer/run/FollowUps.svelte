<!-- What can follow an analysis: its receipt, running it again, and correcting it. -->
<script lang="ts">
  import PencilLine from '@lucide/svelte/icons/pencil-line';
  import ReceiptText from '@lucide/svelte/icons/receipt-text';
  import Repeat from '@lucide/svelte/icons/repeat';
  import type { Snippet } from 'svelte';
  import { REASON_LIMIT } from '../../shared/limits';
  import { call } from '../bridge';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import { modal } from '../components/modal';
  import Field from '../components/Field.svelte';
  import TaskError from '../components/TaskError.svelte';
  import { Query } from '../stores/query.svelte';
  import { Task } from '../stores/task.svelte';
  import { getWorkspace } from '../stores/workspace';

  /** `children` are buttons to stand before these. */
  type Props = { submissionId: string; variant?: 'plain' | 'quiet'; children?: Snippet };
  const { submissionId, variant = 'plain', children: before }: Props = $props();
  const heading = $props.id();
  const { navigation } = getWorkspace();
  const current = new Query(() => call('queue:current', { id: submissionId }), {
    topics: ['queue', 'jobs'],
    subject: () => submissionId,
  });
  const other = $derived(current.value?.id === submissionId ? null : current.value);
  const task = new Task();
  let isAsking = $state(false);
  let reason = $state('');

  const reopen = (id: string, why: string | null) =>
    task.run(async () => {
      navigation.openDraft(await call('queue:reopen', { id, reason: why }));
    });
</script>

<div class="row">
  {@render before?.()}
  <Button
    {variant}
    icon={ReceiptText}
    onclick={() => {
      navigation.openReceipt(submissionId);
    }}
  >
    View receipt
  </Button>
  <Button {variant} icon={Repeat} disabled={task.busy} onclick={() => reopen(submissionId, null)}>
    Run again…
  </Button>
  <Button {variant} icon={PencilLine} onclick={() => (isAsking = true)}>Correct and resubmit…</Button>
</div>
{#if other}
  <p class="muted small name">
    {other.jobId === null
      ? `“${other.name}” follows this analysis, and has not been submitted yet.`
      : `Run again and Correct start from “${other.name}” (analysis ${other.jobId}), the current analysis of these samples.`}
  </p>
{/if}
{#if !isAsking}<TaskError {task} />{/if}
{#if isAsking}
  <dialog {@attach modal} aria-labelledby={heading} onclose={() => (isAsking = false)}>
    <form
      class="stack"
      onsubmit={(event) => {
        event.preventDefault();
        void reopen(submissionId, reason);
      }}
    >
      <h2 id={heading}>Correct and resubmit</h2>
      <p>
        The samples of {other ? `“${other.name}”, the current analysis,` : 'this analysis'} open as a draft. Once
        the corrected analysis has started, the earlier one is marked as superseded here and on its receipt.
      </p>
      <Banner tone="warning">
        The service’s copy cannot be changed or deleted from here, and stays visible to those it is shared
        with. The new analysis uses credits.
      </Banner>
      <Field label="Reason for the correction">
        {#snippet children(control)}
          <input {...control} type="text" maxlength={REASON_LIMIT} bind:value={reason} />
        {/snippet}
      </Field>
      <TaskError {task} />
      <div class="row buttons">
        <Button onclick={() => (isAsking = false)}>Cancel</Button>
        <Button variant="primary" disabled={reason.trim() === '' || task.busy} type="submit">
          Open the samples
        </Button>
      </div>
    </form>
  </dialog>
{/if}
