<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import Download from '@lucide/svelte/icons/download';
  import { isUnsent } from '../../shared/outcome';
  import { RECEIPT_FORMATS, type Receipt, type ReceiptFormat } from '../../shared/receipt';
  import { notSentInWords } from '../../shared/outcome-wording';
  import { factsOf, sectionsOf } from '../../shared/receipt-wording';
  import { call } from '../bridge';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Screen from '../components/Screen.svelte';
  import TaskError from '../components/TaskError.svelte';
  import ViewRun from '../run/ViewRun.svelte';
  import { Query } from '../stores/query.svelte';
  import { Task } from '../stores/task.svelte';
  import Rows from './Rows.svelte';

  const { id, close }: { id: string; close: () => void } = $props();
  const query = new Query(() => call('records:receipt', { id }), { topics: ['jobs'], subject: () => id });
  const task = new Task();
  let savedAs = $state<string | null>(null);
  const save = (format: ReceiptFormat) =>
    task.run(async () => (savedAs = await call('records:save', { id, format })));
</script>

<Screen title="Receipt">
  {#snippet actions()}
    <Button icon={ArrowLeft} onclick={close}>Back to records</Button>
    <ViewRun submissionId={id} />
    {#each RECEIPT_FORMATS as format (format)}
      <Button icon={Download} disabled={task.busy} onclick={() => save(format)}>
        Save {format.toUpperCase()}
      </Button>
    {/each}
  {/snippet}
  <TaskError {task} />
  {#if savedAs}<p class="name" role="status">Saved as {savedAs}</p>{/if}
  <Loaded {query}>
    {#snippet children(receipt: Receipt)}
      {#if receipt.outcomes.some(isUnsent)}<Banner tone="warning">
          {notSentInWords(receipt.outcomes.filter(isUnsent))}
        </Banner>{/if}
      <p class="muted">{receipt.notice}</p>
      <dl class="card padded facts">
        {#each factsOf(receipt) as [label, value], at (at)}<dt>{label}</dt>
          <dd class="name">{value}</dd>{/each}
      </dl>
      {#each sectionsOf(receipt) as section (section.title)}
        <h2>{section.title}</h2>
        {#if section.rows.length > 0}<div class="card"><Rows {section} /></div>{:else}<p class="muted">
            None.
          </p>{/if}
      {/each}
    {/snippet}
  </Loaded>
</Screen>
