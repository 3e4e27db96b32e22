<script lang="ts">
  import type { DraftView } from '../../shared/draft-view';
  import { plural } from '../../shared/format';
  import { NOT_MEASURED } from '../../shared/limits';
  import { errorsIn } from '../../shared/problem';
  import type { RepeatAnswers, RepeatQuestion } from '../../shared/repeats';
  import CreditCheck from '../account/CreditCheck.svelte';
  import { call, Refusal } from '../bridge';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import Checkbox from '../components/Checkbox.svelte';
  import OutgoingButton from '../options/OutgoingButton.svelte';
  import { Task } from '../stores/task.svelte';
  import { getWorkspace } from '../stores/workspace';
  import AnalysisList from './AnalysisList.svelte';
  import type { DraftEditor } from './draft-editor';
  import RepeatDialog from './RepeatDialog.svelte';

  const { draft, editor }: { draft: DraftView; editor: DraftEditor } = $props();
  const workspace = getWorkspace();
  const task = new Task();
  let asking = $state.raw<{ question: RepeatQuestion; version: string } | null>(null);

  const errors = $derived(errorsIn(draft.problems));
  const fileErrorCount = $derived(errors.filter(({ path }) => path !== null).length);
  const sampleCount = $derived(draft.samples.filter(({ excluded }) => !excluded).length);
  const sender = $derived(draft.runOwner?.email ?? workspace.user?.email);
  const mixed = $derived(draft.analyses.length > 1);
  // Samples' own values can send even a single analysis to another lab than the draft's.
  const destinations = $derived(draft.analyses.length > 0 ? draft.analyses : [draft]);
  const labs = $derived(
    new Intl.ListFormat('en-GB').format(
      new Set(destinations.map(({ resolved: { lab } }) => (lab ? `to ${lab.name}` : 'with no lab'))),
    ),
  );

  async function send() {
    // Ignores clicks while submitting. Disabling the button instead would take the keyboard's focus away.
    if (task.busy) return;
    await task.run(async () => {
      // Pressing Submit also saves the field being left.
      const version = await editor.settled();
      if (version !== null) await submit(version, false);
    });
  }

  async function submit(version: string, again: false | RepeatAnswers) {
    try {
      const [first] = await call('drafts:submit', { id: editor.id, version, again });
      if (first) workspace.navigation.openRun({ submissionId: first.id });
      else workspace.navigation.open('today');
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.code === 'plan-changed') editor.view.refresh();
      if (!error.question) throw error;
      asking = { question: error.question, version };
    }
  }

  function answer(answers: RepeatAnswers | null) {
    const version = asking?.version;
    asking = null;
    if (answers && version) void task.run(() => submit(version, answers));
  }
</script>

{#if asking}<RepeatDialog question={asking.question} {answer} />{/if}

<section class="card" aria-label="Submit">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
  <div id="submit-notes" class="notes" role="group" tabindex="0">
    {#if task.error}<Banner tone="error" compact>{task.error}</Banner>{/if}
    {#if fileErrorCount > 0}
      <Banner tone="error" compact>
        Put right {plural(fileErrorCount, 'problem')} shown above the samples, or exclude the samples concerned.
      </Banner>
    {/if}
    {#each errors.filter(({ path }) => path === null) as { severity, code, message }, index (index)}
      <Banner tone={code === NOT_MEASURED && draft.checking ? 'info' : severity} compact>{message}</Banner>
    {/each}
    {#if draft.reopens}
      <Banner tone="neutral" compact>
        Submitting this replaces the held submission, and uses the files it has uploaded. Until then, that one
        stays held.
      </Banner>
    {/if}
    {#if sender === workspace.user?.email}
      <CreditCheck {draft} />
    {:else}
      <Banner tone="warning" compact>This run is not yours. It uses the credits of {sender}.</Banner>
    {/if}
    {#if mixed}
      <AnalysisList {draft} />
    {:else}
      {#each destinations[0]?.resolved.notices ?? [] as { code, tone, message } (code)}
        <Banner tone={tone === 'info' ? 'neutral' : tone} compact>{message}</Banner>
      {/each}
    {/if}
    <div class="row small leaving">
      <p class="muted">Once sent, files cannot be renamed or deleted from here.</p>
      <OutgoingButton of="draft" id={editor.id} variant="quiet" />
    </div>
  </div>
  <div class="stack action">
    {#if mixed && draft.samples.some(({ negativeControl, positiveControl, excluded }) => (negativeControl || positiveControl) && !excluded)}
      <label class="row small">
        <Checkbox
          checked={draft.shareControls}
          save={(shareControls: boolean) => editor.apply({ type: 'switches', shareControls })}
        />
        Send controls with every analysis of their lab
      </label>
    {/if}
    <Button
      variant="primary"
      aria-describedby="submit-notes"
      disabled={errors.length > 0}
      onpointerdown={editor.notePress}
      onclick={send}
    >
      <span class="words name">
        <span class="verb">
          {task.busy ? 'Submitting' : draft.runId === undefined ? 'Submit' : 'Approve'}
          {plural(sampleCount, 'sample')} as {plural(destinations.length, 'analysis')}
        </span>
        <span class="small">
          as {sender},
          <span class="lab">{labs}</span>
        </span>
      </span>
    </Button>
  </div>
</section>

<style>
  section {
    display: grid;
    flex: none;
    grid-template-columns: minmax(0, 1fr) 380px;
    align-items: end;
    gap: 10px 16px;
    padding: 8px 14px;
  }
  .notes {
    display: grid;
    gap: 4px;
    align-self: center;
    max-height: 140px;
    overflow-y: auto;
  }
  .leaving {
    --control-height: 24px;
    gap: 0 4px;
  }
  .action {
    gap: 8px;
  }
  .words {
    display: grid;
    padding: 3px 0;
  }
  .verb {
    font-size: 15px;
  }
  .words .small {
    font-weight: 400;
  }
  @media (width < 1000px) {
    section {
      grid-template-columns: minmax(0, 1fr);
    }
  }
  .lab {
    display: inline-block;
  }
</style>
