<script lang="ts">
  import { plural } from '../../shared/format';
  import { overPreset } from '../../shared/presets';
  import { resolveOptions } from '../../shared/resolve-options';
  import { WATCH_MODE_LABELS, type FolderView } from '../../shared/watch';
  import { namingOwner, whose } from '../account/whose';
  import { call } from '../bridge';
  import Badge from '../components/Badge.svelte';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import Disclosure from '../components/Disclosure.svelte';
  import TaskError from '../components/TaskError.svelte';
  import OutgoingButton from '../options/OutgoingButton.svelte';
  import PolicyNote from '../settings/PolicyNote.svelte';
  import { confirmation, type Question } from '../stores/confirmation.svelte';
  import { Task } from '../stores/task.svelte';
  import { getWorkspace } from '../stores/workspace';
  import { fileNameOf, formatMoment, joinFacts } from '../wording';
  import { describeCounts, HEALTH_STATUSES } from './folder-status';
  import { beforeRemoving, beforeTakingOver } from './questions';
  import RunList from './RunList.svelte';

  const { folder, edit }: { folder: FolderView; edit: () => void } = $props();
  const workspace = getWorkspace();
  const task = new Task();
  let showOld = $state(false);

  const { id, path, config, counts, ownerEmail, healthDetail, lastScanAt } = $derived(folder);
  const name = $derived(fileNameOf(path) || path);
  const health = $derived(HEALTH_STATUSES[folder.health]);
  const current = $derived(counts.attention + counts.waiting + counts.queued + counts.skipped);
  const isLocked = $derived(folder.policy === 'locked');
  const email = $derived(workspace.user?.email);
  const options = $derived({ ...overPreset(folder.preset, config).options, ...workspace.lockedOptions });
  const lab = $derived.by(() => {
    const { lab: chosen } = options;
    if (chosen === undefined) return 'The owner’s default lab';
    if (chosen === null) return 'No lab';
    return resolveOptions({ lab: chosen }, {}, workspace.account.value ?? null).resolved.lab?.name ?? chosen;
  });

  async function ask(question: Question, channel: 'folders:remove' | 'folders:take-over') {
    if (await confirmation.ask(question)) await task.run(() => call(channel, { id }));
  }

  const remove = () =>
    ask(namingOwner(beforeRemoving(folder), whose('folder', folder, email)), 'folders:remove');
</script>

<section class="card" aria-label={name}>
  <div class="padded stack">
    <header class="row">
      <div class="title">
        <div class="row">
          <h2 class="name">{name}</h2>
          <Badge {...health} />
          <p class="muted small">
            {lastScanAt ? `Last scan ${formatMoment(lastScanAt)}` : 'Not scanned yet'}
          </p>
        </div>
        <p class="muted small name">{path}</p>
      </div>
      <OutgoingButton of="folder" {id} />
      {#if email === ownerEmail}
        {#if !isLocked}<Button onclick={edit}>Edit</Button>{/if}
      {:else if email}
        <Button onclick={() => ask(beforeTakingOver(folder, email), 'folders:take-over')}>Take over…</Button>
      {/if}
      {#if !isLocked}<Button onclick={remove}>Remove…</Button>{/if}
    </header>
    <div class="row small">
      <p class="title name">
        {joinFacts(
          WATCH_MODE_LABELS[config.mode],
          config.preset && `Preset: ${config.preset}`,
          lab,
          options.codedNames && 'Coded names',
          options.removeHost && `Removes “${options.removeHost}” reads`,
          ownerEmail && `as ${ownerEmail}`,
        )}
      </p>
      <p>{describeCounts(counts)}</p>
    </div>
    <PolicyNote rule={folder.policy} />
    {#if healthDetail}
      <Banner tone={health.tone === 'success' ? 'neutral' : health.tone}>
        {healthDetail}
      </Banner>
    {/if}
    <TaskError {task} />
  </div>

  {#if current > 0}
    <RunList folderId={id} label="runs of {name}" first={0} count={current} />
  {:else}
    <p class="part muted">No new runs yet. The next one appears here as soon as the sequencer starts it.</p>
  {/if}
  {#if counts.old > 0}
    {const label = $derived(`${plural(counts.old, 'earlier run')}, not sent`)}
    <div class="part fold"><Disclosure {label} bind:open={showOld}>{label}</Disclosure></div>
    {#if showOld}<RunList
        folderId={id}
        label="earlier runs of {name}"
        first={current}
        count={counts.old}
      />{/if}
  {/if}
</section>

<style>
  .stack {
    gap: 6px;
    padding-block: 10px;
  }
  .title {
    flex: 1 1 240px;
    min-width: 0;
  }
  h2 {
    font-size: 16px;
  }
  .part {
    padding: 10px 14px;
    border-top: 1px solid var(--line);
  }
  .fold {
    padding: 4px 6px;
  }
</style>
