<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import ScrollText from '@lucide/svelte/icons/scroll-text';
  import ShieldCheck from '@lucide/svelte/icons/shield-check';
  import type { AuditEntryView, AuditVerdict } from '../../shared/audit';
  import { plural } from '../../shared/format';
  import type { Page } from '../../shared/page';
  import { call } from '../bridge';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import EmptyState from '../components/EmptyState.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Pager from '../components/Pager.svelte';
  import TaskError from '../components/TaskError.svelte';
  import { Query } from '../stores/query.svelte';
  import { Task } from '../stores/task.svelte';
  import { formatMoment } from '../wording';

  const limit = 50;
  let offset = $state(0);
  let outcome = $state.raw<{ path?: string; verdict: AuditVerdict } | null>(null);
  const task = new Task();
  const log = new Query(() => call('audit:list', { page: { offset, limit } }), {
    key: () => offset,
    topics: ['app', 'settings', 'activity', 'queue', 'folders', 'presets'],
  });

  const check = (work: () => Promise<typeof outcome>) =>
    task.run(async () => {
      outcome = null;
      outcome = await work();
      log.refresh();
    });
</script>

<div class="stack">
  <div class="row">
    <p class="grow muted">What was done on this computer. Each entry is chained to the one before it.</p>
    {#if log.value}<Pager label="the audit log" bind:offset {limit} extent={log.value} />{/if}
    <Button
      icon={ShieldCheck}
      disabled={task.busy}
      onclick={() => check(async () => ({ verdict: await call('audit:verify') }))}
    >
      Verify
    </Button>
    <Button icon={Download} disabled={task.busy} onclick={() => check(() => call('audit:export'))}>
      Export…
    </Button>
  </div>
  <TaskError {task} />
  {#if outcome}
    {const { entries, head, fault } = $derived(outcome.verdict)}
    <Banner tone={fault ? 'error' : 'success'}>
      {#if outcome.path}<p>Saved {outcome.path}</p>{/if}
      {#if fault}
        <p>
          The audit log fails its check. {fault.message} Keep it as it is, and compare it with an earlier export
          or a backup.
        </p>
      {:else}
        <p>
          The audit log is intact: {plural(entries, 'entry', 'entries')}. Keep this head hash away from this
          computer, to show later that nothing was rewritten.
        </p>
        <code>{head}</code>
      {/if}
    </Banner>
  {/if}
  <Loaded query={log}>
    {#snippet children({ items, total }: Page<AuditEntryView>)}
      {#if total === 0}
        <EmptyState
          icon={ScrollText}
          title="Nothing is logged yet"
          text="Sign-ins, submissions, overrides, cancellations and changes of settings appear here."
        />
      {:else}
        <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
        <div class="card scroll-x" role="group" tabindex="0">
          <table aria-label="Audit log">
            <thead>
              <tr>
                <th scope="col">Entry</th>
                <th scope="col">When</th>
                <th scope="col">What</th>
                <th scope="col">Owner</th>
                <th scope="col">At the desk</th>
              </tr>
            </thead>
            <tbody>
              {#each items as { seq, time, summary, owner, user, osUser } (seq)}
                <tr>
                  <td class="muted nowrap">{seq}</td>
                  <td class="nowrap" title={time}>{formatMoment(time)}</td>
                  <td class="name what">{summary}</td>
                  <td class="name">{owner ?? ''}</td>
                  <td class="name">
                    {user ?? 'Nobody signed in'}
                    <p class="muted small">Computer account: {osUser}</p>
                  </td>
                </tr>
              {/each}
            </tbody>
          </table>
        </div>
      {/if}
    {/snippet}
  </Loaded>
</div>

<style>
  table {
    min-width: 960px;
  }
  .what {
    width: 38%;
  }
  code {
    user-select: all;
  }
</style>
