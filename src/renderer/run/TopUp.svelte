<!-- A top-up is made in the draft of the newer run, so this leads there. -->
<script lang="ts">
  import Button from '../components/Button.svelte';
  import { modal } from '../components/modal';
  import TaskError from '../components/TaskError.svelte';
  import Pickers from '../new-analysis/Pickers.svelte';
  import { getWorkspace } from '../stores/workspace';

  const heading = $props.id();
  const { intake } = getWorkspace();
  let isAsking = $state(false);
</script>

<Button variant="quiet" onclick={() => (isAsking = true)}>Top up…</Button>
{#if isAsking}
  <dialog {@attach modal} aria-labelledby={heading} onclose={() => (isAsking = false)}>
    <div class="stack">
      <h2 id={heading}>Top up with a later run</h2>
      <p>
        Choose the run in which samples were sequenced again. Where a sample has the same name as here, its
        draft offers <strong>Add those reads</strong>, which analyses both runs as one sample.
      </p>
      <p>Nothing is sent until you press Submit. The new analysis uses credits.</p>
      <TaskError task={intake.task} />
      <div class="row buttons">
        <Button onclick={() => (isAsking = false)}>Cancel</Button>
        <Pickers prominent />
      </div>
    </div>
  </dialog>
{/if}
