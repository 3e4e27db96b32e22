<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import { formatBytes, formatCount, plural } from '../../shared/format';
  import type { RunPage } from '../../shared/overview';
  import {
    isHeldUpByRun,
    isOver,
    sentByInWords,
    waitInWords,
    type SubmissionAction,
  } from '../../shared/submission';
  import { call } from '../bridge';
  import Badge from '../components/Badge.svelte';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import Code from '../components/Code.svelte';
  import Disclosure from '../components/Disclosure.svelte';
  import ProgressBar from '../components/ProgressBar.svelte';
  import TaskError from '../components/TaskError.svelte';
  import FollowUps from './FollowUps.svelte';
  import { confirmation } from '../stores/confirmation.svelte';
  import { Task } from '../stores/task.svelte';
  import { getWorkspace } from '../stores/workspace';
  import { describeTransfer, formatMoment, joinFacts } from '../wording';
  import { ACTION_LABELS, questionBefore } from './submission-actions';
  import { resultStatuses, submissionStatus } from './submission-status';
  import Uploads from './Uploads.svelte';

  type Props = RunPage['analyses'][number] & {
    /** Its run offers Approve, for all of its analyses at once. */
    isApprovedAbove?: boolean;
  };
  const { submission, interim, credits, resultsDir, isApprovedAbove = false }: Props = $props();
  const workspace = getWorkspace();
  const { navigation } = workspace;
  const task = new Task();
  let open = $state(false);

  const {
    id,
    name,
    state: phase,
    actions,
    jobId,
    preparing,
    reason,
    waitingFor,
    requested,
    supersededBy,
  } = $derived(submission);
  const status = $derived(submissionStatus(submission));
  const finished = $derived(isOver(phase));

  const offered = $derived(
    actions.filter((action) => action !== 'link' && !(action === 'approve' && isApprovedAbove)),
  );

  async function ask(action: SubmissionAction, candidate?: string) {
    if (task.busy) return;
    const question = questionBefore(action, submission, workspace.user?.email);
    if (question && !(await confirmation.ask(question))) return;
    await task.run(() => call('queue:ask', { id, action, jobId: candidate }));
  }

  const backToDraft = () =>
    task.run(async () => {
      navigation.openDraft(await call('queue:back-to-draft', { id }));
    });
</script>

<article class="card" aria-label={name}>
  <div class="summary stack">
    <header class="row">
      <Disclosure label="Files of {name}" bind:open />
      <div class="title">
        <div class="row">
          <h2 class="name">{name}</h2>
          <Code code={submission.codedName} />
          <Badge {...status} />
        </div>
        <p class="muted small name">
          {joinFacts(
            interim && 'Interim',
            plural(submission.sampleCount, 'sample'),
            finished && formatBytes(submission.bytes),
            credits !== null && credits > 0 && `about ${plural(credits, 'credit')}`,
            submission.labName,
            submission.ownerEmail,
            formatMoment(submission.createdAt),
          )}
        </p>
      </div>
      {#each resultStatuses(submission) as result (result.label)}<Badge {...result} />{/each}
      {#if jobId}<Button
          onclick={() => {
            navigation.openJob(jobId);
          }}
        >
          View analysis
        </Button>{/if}
      {#if submission.canReopen}<Button disabled={task.busy} onclick={backToDraft}>Back to draft</Button>{/if}
      {#each offered as action (action)}
        <Button onclick={() => ask(action)}>{ACTION_LABELS[action]}</Button>
      {/each}
    </header>

    {#if !finished && preparing}
      <div class="progress">
        <ProgressBar
          label="Preparing of {name}"
          done={preparing.bytesDone}
          total={preparing.bytes}
          tone={status.tone}
        />
        <div class="row small">
          <p class="grow">Preparing the reads on this computer</p>
          <p class="muted">{formatBytes(preparing.bytesDone)} of {formatBytes(preparing.bytes)} read</p>
        </div>
      </div>
    {/if}
    {#if !finished}
      <div class="progress">
        <ProgressBar
          label="Upload of {name}"
          done={submission.bytesSent}
          total={submission.bytes}
          tone={status.tone}
        />
        <div class="row small">
          <p class="grow" role="status">
            {joinFacts(
              preparing && (waitingFor ?? 'preparing') === 'preparing'
                ? 'Uploading what is ready'
                : waitInWords(submission),
              phase !== 'held' && !isHeldUpByRun(submission) && reason,
              requested && `Asked: ${ACTION_LABELS[requested].toLowerCase()}`,
            )}
          </p>
          <p class="muted">
            {formatCount(submission.filesStored)} of {plural(submission.fileCount, 'file')} · {describeTransfer(
              submission,
            )}
          </p>
        </div>
      </div>
    {/if}

    {#if phase === 'held' && reason}<Banner tone="error">{reason}</Banner>{/if}
    {#if submission.replacedBy}<p class="small">
        It made no analysis: a later submission took its place.
      </p>{/if}
    {#if submission.sentBy}<p class="small name">{sentByInWords(submission.sentBy)}</p>{/if}
    {#if supersededBy}
      <div class="row small">
        <p class="grow name">Superseded by a corrected analysis: {supersededBy.reason}</p>
        <Button
          variant="quiet"
          onclick={() => {
            navigation.openJob(supersededBy.jobId);
          }}
        >
          Open the corrected analysis
        </Button>
      </div>
    {/if}
    {#if actions.includes('link')}
      {#each submission.candidateJobIds as candidate (candidate)}
        <div class="row" role="group" aria-label="Analysis {candidate}">
          <p class="grow name">Possible match: analysis {candidate}</p>
          <Button
            onclick={() => {
              navigation.openJob(candidate);
            }}
          >
            Look at it
          </Button>
          <Button onclick={() => ask('link', candidate)}>Link to it</Button>
        </div>
      {/each}
    {/if}
    {#if jobId && !supersededBy}
      <div class="follow-ups stack">
        <FollowUps submissionId={id} variant="quiet">
          {#if resultsDir}
            <Button
              variant="quiet"
              icon={FolderOpen}
              title={resultsDir}
              onclick={() => task.run(() => call('folders:show-results', { submissionId: id }))}
            >
              Show results
            </Button>
          {/if}
        </FollowUps>
      </div>
    {/if}
    <TaskError {task} />
  </div>
  {#if open}<Uploads {id} {name} />{/if}
</article>

<style>
  .summary {
    gap: 8px;
    padding: 10px 14px 10px 46px;
  }
  header {
    margin-left: -38px;
  }
  .title {
    flex: 1 1 240px;
    min-width: 0;
  }
  .follow-ups {
    gap: 4px;
    margin: -4px 0 -4px -8px;
  }
  .progress {
    display: grid;
    gap: 4px;
  }
</style>
