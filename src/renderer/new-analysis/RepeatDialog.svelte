<!-- Says what was sent before, and asks which of it is to go again. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { plural } from '../../shared/format';
  import {
    describePrecedent,
    PRECEDENTS_SHOWN,
    type RepeatAnswers,
    type RepeatQuestion,
  } from '../../shared/repeats';
  import Button from '../components/Button.svelte';
  import { modal } from '../components/modal';
  import { formatMoment } from '../wording';

  type Props = { question: RepeatQuestion; answer: (answers: RepeatAnswers | null) => void };
  const { question, answer }: Props = $props();
  const id = $props.id();
  const { repeats, fresh } = untrack(() => question);

  const isMixed = repeats.length + fresh.length > 1;
  // Changed analyses start ticked. One that was already sent unchanged starts ticked only if all are like it:
  // otherwise Submit was probably meant for the others.
  const isAllSent = fresh.length === 0 && repeats.every(({ standing }) => standing === 'sent');
  const answers = $state(
    Object.fromEntries(repeats.map(({ key, standing }) => [key, isAllSent || standing === 'changed'])),
  );
  const isRepeating = $derived(Object.values(answers).includes(true));
  const isQueued = repeats.some(({ standing }) => standing === 'queued');
  const isRenamed = repeats.some(({ earlier }) =>
    earlier.some(
      ({ likeness, jobId, hasFailed }) => likeness === 'other-names' && jobId !== null && !hasFailed,
    ),
  );
  const verb = $derived.by(() => {
    if (isRepeating) return 'Send again';
    if (fresh.length > 0) return 'Send only what is new';
    return isQueued ? 'Let it carry on' : 'Send again';
  });
</script>

<dialog
  {@attach modal}
  aria-labelledby="{id}-title"
  aria-describedby="{id}-message"
  onclose={({ currentTarget }) => {
    answer(currentTarget.returnValue === 'confirm' ? $state.snapshot(answers) : null);
  }}
>
  <form method="dialog" class="stack">
    <h2 id="{id}-title">
      {repeats.every(({ standing }) => standing === 'queued')
        ? 'These reads are already on their way'
        : 'Send these reads again?'}
    </h2>
    <div id="{id}-message" class="stack">
      {#each repeats as repeat (repeat.key)}
        <div class={{ analysis: isMixed }}>
          {#if isMixed && repeat.standing === 'queued'}
            <p class="title name">“{repeat.name}” carries on</p>
          {:else if isMixed}
            <label class="title name">
              <input type="checkbox" bind:checked={answers[repeat.key]} />
              Send “{repeat.name}” again
            </label>
          {/if}
          {#each repeat.earlier.slice(0, PRECEDENTS_SHOWN) as earlier (earlier.id)}
            <p class="name">{describePrecedent(repeat, earlier, formatMoment(earlier.sentAt))}</p>
          {/each}
          {#if repeat.earlier.length > PRECEDENTS_SHOWN}
            <p class="muted">
              And in {plural(repeat.earlier.length - PRECEDENTS_SHOWN, 'earlier submission')}.
            </p>
          {/if}
        </div>
      {/each}
      {#each fresh as name (name)}
        <p class="analysis title name">“{name}” is new, and will be sent</p>
      {/each}
      {#if isRenamed}
        <p>
          The earlier names stay at the service. To mark them as wrong, open that analysis and choose Correct
          and resubmit.
        </p>
      {/if}
      {#if isRepeating}<p>Another analysis costs credits again.</p>{/if}
    </div>
    <div class="row buttons">
      <Button type="submit" variant="primary" autofocus>Do not send</Button>
      <Button
        type="submit"
        variant={isRepeating ? 'danger' : 'plain'}
        value="confirm"
        disabled={!isRepeating && !isQueued && fresh.length === 0}
      >
        {verb}
      </Button>
    </div>
  </form>
</dialog>

<style>
  dialog {
    width: 540px;
  }
  .analysis {
    display: grid;
    gap: 4px;
    padding: 8px 12px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }
  .title {
    font-weight: 600;
  }
  label {
    display: flex;
    align-items: center;
    gap: 8px;
  }
  .buttons {
    margin-top: 6px;
  }
</style>
