<!-- What only an analysis sent from this computer has: a receipt, and samples to run again or correct. -->
<script lang="ts">
  import PencilLine from '@lucide/svelte/icons/pencil-line';
  import ReceiptText from '@lucide/svelte/icons/receipt-text';
  import Repeat from '@lucide/svelte/icons/repeat';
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

  const { jobId }: { jobId: string } = $props();
  const heading = $props.id();
  const { navigation } = getWorkspace();
  const origins = new Query(() => call('queue:origins', { jobIds: [jobId] }), {
    topics: ['queue', 'jobs'],
    key: () => jobId,
  });
  const origin = $derived(origins.value?.[jobId]);
  const current = new Query(
    async () => (origin ? call('queue:current', { id: origin.submissionId }) : null),
    {
      topics: ['queue', 'jobs'],
      key: () => origin?.submissionId,
    },
  );
  const other = $derived(current.value?.id === origin?.submissionId ? null : current.value);
  const task = new Task();
  let isAsking = $state(false);
  let reason = $state('');

  const reopen = (id: string, why: string | null) =>
    task.run(async () => {
      navigation.openDraft(await call('queue:reopen', { id, reason: why }));
    });
</script>

{#if origin}
  {const { submissionId, supersededBy } = $derived(origin)}
  {#if supersededBy}
    <Banner tone="warning">
      Superseded by a corrected analysis: {supersededBy.reason}
      <Button
        variant="quiet"
        onclick={() => {
          navigation.openJob(supersededBy.jobId);
        }}
      >
        Open the corrected analysis
      </Button>
    </Banner>
  {/if}
  <div class="row">
    <Button
      icon={ReceiptText}
      onclick={() => {
        navigation.openReceipt(submissionId);
      }}
    >
      View receipt
    </Button>
    <Button icon={Repeat} disabled={task.busy} onclick={() => reopen(submissionId, null)}>Run again…</Button>
    <Button icon={PencilLine} onclick={() => (isAsking = true)}>Correct and resubmit…</Button>
  </div>
  {#if other}
    <p class="muted small name">
      {other.jobId === null
        ? `“${other.name}” follows this analysis, and is still in the queue.`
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
{/if}
