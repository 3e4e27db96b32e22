<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import ReceiptText from '@lucide/svelte/icons/receipt-text';
  import { formatCount, plural } from '../../shared/format';
  import type { Reply } from '../../shared/ipc';
  import { SAVED_LABELS } from '../../shared/receipt-wording';
  import { call } from '../bridge';
  import Button from '../components/Button.svelte';
  import Code from '../components/Code.svelte';
  import EmptyState from '../components/EmptyState.svelte';
  import Field from '../components/Field.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Pager from '../components/Pager.svelte';
  import TaskError from '../components/TaskError.svelte';
  import { Query } from '../stores/query.svelte';
  import { Task } from '../stores/task.svelte';
  import { formatMoment } from '../wording';
  import CopyFolder from './CopyFolder.svelte';
  import AnalysisStatus from './AnalysisStatus.svelte';

  const LIMIT = 50;
  const ENDS = [
    ['from', 'From'],
    ['to', 'To'],
  ] as const;

  type Props = { view: { from: string; to: string; offset: number }; open: (id: string) => void };
  let { view = $bindable(), open }: Props = $props();

  const range = $derived({ from: view.from || undefined, to: view.to || undefined });
  const receipts = new Query(
    () => call('records:list', { range, page: { offset: view.offset, limit: LIMIT } }),
    {
      topics: ['queue', 'folders'],
      subject: () => range,
      key: () => view.offset,
    },
  );
  const jobIds = $derived(receipts.value?.items.flatMap(({ job }) => job?.id ?? []) ?? []);
  const origins = new Query(() => call('queue:origins', { jobIds }), { topics: ['jobs'], key: () => jobIds });
  const task = new Task();
  let exported = $state<Reply<'records:export'>>(null);
  const exportAll = () => task.run(async () => (exported = await call('records:export', { range })));
</script>

<div class="row tools">
  {#each ENDS as [end, label] (end)}
    <Field {label}>
      {#snippet children(control)}
        <input
          {...control}
          type="date"
          max="9999-12-31"
          bind:value={view[end]}
          oninput={() => (view.offset = 0)}
        />
      {/snippet}
    </Field>
  {/each}
  <Button icon={Download} disabled={task.busy || !receipts.value?.total} onclick={exportAll}>
    {task.busy ? 'Exporting…' : 'Export…'}
  </Button>
  <CopyFolder />
</div>
<TaskError {task} />
{#if exported}<p class="name" role="status">
    Saved {plural(exported.count, 'receipt')} in {exported.dir}
  </p>{/if}
<Loaded query={receipts}>
  {#snippet children(page: Reply<'records:list'>)}
    {#if page.total > 0}
      <div class="card scroll-x">
        <table aria-label="Receipts">
          <thead>
            <tr><th>Name</th><th>Status</th><th>Samples</th><th>Results</th><th>By</th><th>When</th></tr>
          </thead>
          <tbody>
            {#each page.items as summary (summary.submissionId)}
              <tr>
                <th scope="row">
                  <button
                    type="button"
                    class="link name"
                    onclick={() => {
                      open(summary.submissionId);
                    }}
                  >
                    {summary.name}
                  </button>
                  <Code code={summary.codedName} />
                </th>
                <td><AnalysisStatus {summary} origins={origins.value} /></td>
                <td>{formatCount(summary.sampleCount)}</td>
                <td class="nowrap">{SAVED_LABELS[summary.resultsSaved]}</td>
                <td class="muted">{summary.user.email}</td>
                <td class="nowrap muted">{formatMoment(summary.submittedAt ?? summary.acceptedAt)}</td>
              </tr>
            {/each}
          </tbody>
        </table>
      </div>
      <Pager label="receipts" bind:offset={view.offset} limit={LIMIT} extent={page} />
    {:else}
      <EmptyState
        icon={ReceiptText}
        title={view.from || view.to ? 'No receipts for these days' : 'No receipts yet'}
        text="Each submission from this computer gets a receipt of what was sent, by whom, and what came of it."
      />
    {/if}
  {/snippet}
</Loaded>

<style>
  .tools {
    align-items: flex-end;
  }
</style>
