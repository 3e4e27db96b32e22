<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Download from '@lucide/svelte/icons/download';
  import { monthOf, type MonthReport } from '../../shared/report';
  import { monthInWords, reportParts, STALE_OUTCOMES } from '../../shared/report-wording';
  import { call } from '../bridge';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import Loaded from '../components/Loaded.svelte';
  import TaskError from '../components/TaskError.svelte';
  import { Query } from '../stores/query.svelte';
  import { Task } from '../stores/task.svelte';
  import { formatMoment } from '../wording';

  const now = new Date();
  let monthsBack = $state(0);
  let saved = $state<string | null>(null);
  const month = $derived(monthOf(new Date(now.getFullYear(), now.getMonth() - monthsBack)));
  const query = new Query(() => call('records:report', { month }), {
    subject: () => month,
    topics: ['jobs'],
  });
  const task = new Task();
  const save = () => task.run(async () => (saved = await call('records:save-report', { month })));
  const goBack = (months: number) => () => {
    [monthsBack, saved] = [monthsBack + months, null];
  };
</script>

<div class="row">
  <Button icon={ChevronLeft} onclick={goBack(1)}>Earlier</Button>
  <strong class="month" aria-live="polite">{monthInWords(month)}</strong>
  <Button icon={ChevronRight} disabled={monthsBack === 0} onclick={goBack(-1)}>Later</Button>
  <span class="grow"></span>
  <Button icon={Download} disabled={task.busy} onclick={save}>Save CSV…</Button>
</div>
<TaskError {task} />
{#if saved}<p class="name" role="status">Saved as {saved}</p>{/if}
<Loaded {query}>
  {#snippet children(report: MonthReport)}
    {#if !report.isFresh}<Banner tone="warning">{STALE_OUTCOMES}</Banner>{/if}
    <div class="parts">
      {#each reportParts(report, formatMoment) as { title, note, columns, rows } (title)}
        <section class="card" aria-label={title}>
          <div class="padded">
            <h2>{title}</h2>
            <p class="muted name">{note}</p>
          </div>
          {#if rows.length > 0}
            <table aria-label={title}>
              <thead>
                <tr>
                  {#each columns as column (column)}<th scope="col">{column}</th>{/each}
                </tr>
              </thead>
              <tbody>
                {#each rows as row, at (at)}
                  <tr>
                    {#each row as cell, column (column)}<td class="name">{cell}</td>{/each}
                  </tr>
                {/each}
              </tbody>
            </table>
          {/if}
        </section>
      {/each}
    </div>
  {/snippet}
</Loaded>

<style>
  .month {
    min-width: 9em;
    text-align: center;
  }
  .parts {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 16px;
  }
  section:first-child,
  section:nth-child(4) {
    grid-column: 1 / -1;
  }
  tr > :last-child {
    text-align: right;
    white-space: nowrap;
    font-variant-numeric: tabular-nums;
  }
</style>
