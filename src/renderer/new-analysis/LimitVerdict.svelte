<!-- What the limits say of a draft, and the way to overrule them. -->
<script lang="ts">
  import { REASON_LIMIT } from '../../shared/limits';
  import { firstFew, plural } from '../../shared/format';
  import { NO_OVERRIDE, passedInWords, type Verdict } from '../../shared/limits';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import Field from '../components/Field.svelte';
  import { modal } from '../components/modal';
  import type { DraftEditor } from './draft-editor';

  const NAMED = 6;

  const { verdict, editor }: { verdict: Verdict; editor: DraftEditor } = $props();
  const id = $props.id();
  let asking = $state(false);
  let ids = $state<string[]>([]);
  let reason = $state('');

  const standing = $derived(verdict.failures.filter(({ override }) => override === null));
  const open = $derived(standing.filter(({ isLocked }) => !isLocked));
  const overridden = $derived(verdict.failures.filter(({ override }) => override !== null));
  const controls = $derived(standing.filter(({ holdsRun }) => holdsRun));
  const namesOf = (some: { name: string }[]) =>
    firstFew(
      some.map(({ name }) => name),
      NAMED,
    );

  function ask() {
    ids = open.map((failure) => failure.id);
    asking = true;
  }

  async function override() {
    asking = false;
    await editor.apply({ type: 'override-qc', reason, ids: [...ids] });
  }
</script>

{#if verdict.failures.length > 0}
  <div class="verdict small">
    <Banner tone={controls.length > 0 ? 'error' : standing.length > 0 ? 'warning' : 'neutral'} compact>
      {#if controls.length > 0}The run is held by its negative control {namesOf(controls)}.{/if}
      {#if standing.length > controls.length}
        {passedInWords(verdict.total, verdict.toRepeat.length)}: {firstFew(verdict.toRepeat, NAMED)}.
      {/if}
      {#if overridden.length > 0}Limits overridden for {namesOf(overridden)}.{/if}
      {#if open.length < standing.length}{NO_OVERRIDE}{/if}
      {#if open.length > 0}<Button variant="quiet" onclick={ask}>Override…</Button>{/if}
    </Banner>
  </div>
{/if}

{#if asking}
  <dialog {@attach modal} aria-labelledby={id} onclose={() => (asking = false)}>
    <div class="stack">
      <h2 {id}>Override the limits</h2>
      <p>The samples that you tick are sent although they failed.</p>
      <ul>
        {#each open as failure (failure.id)}
          <li>
            <label>
              <input type="checkbox" value={failure.id} bind:group={ids} />
              <span class="name">
                <strong>{failure.name}</strong>{failure.holdsRun ? ' (negative control, holds the run)' : ''}
                <span class="muted small">{failure.reason}</span>
              </span>
            </label>
          </li>
        {/each}
      </ul>
      <Field label="Reason" hint="It goes on the receipt and in the audit log.">
        {#snippet children(control)}
          <input {...control} type="text" maxlength={REASON_LIMIT} bind:value={reason} />
        {/snippet}
      </Field>
      <div class="row buttons">
        <Button onclick={() => (asking = false)}>Cancel</Button>
        <Button variant="primary" disabled={ids.length === 0 || reason.trim() === ''} onclick={override}>
          Override for {plural(ids.length, 'sample')}
        </Button>
      </div>
    </div>
  </dialog>
{/if}

<style>
  .verdict {
    --control-height: 0px;
    flex: none;
    padding: 6px 8px 0;
  }
  .verdict :global(button) {
    padding-block: 0;
  }
  ul {
    max-height: 220px;
    overflow-y: auto;
  }
  label {
    display: flex;
    align-items: center;
    gap: 8px;
    padding: 4px;
  }
  label .small {
    display: block;
  }
</style>
