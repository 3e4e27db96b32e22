<!-- An address that is a secret. Once saved it leaves the page, and only its host is shown. -->
<script lang="ts">
  import { REMOTE_LABELS, type RemoteTarget } from '../../shared/remote-alerts';
  import { call } from '../bridge';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import Field from '../components/Field.svelte';
  import { Task } from '../stores/task.svelte';

  type Props = {
    target: RemoteTarget;
    hint: string;
    host: string | null;
    save: (address: string | null) => Promise<void>;
  };
  const { target, hint, host, save }: Props = $props();

  const task = new Task();
  let typed = $state('');
  let takenBy = $state<string | null>(null);

  function run(work: () => Promise<void>) {
    takenBy = null;
    return task.run(work);
  }
  const change = (address: string | null) =>
    run(async () => {
      await save(address);
      typed = '';
    });
  const test = () =>
    run(async () => {
      takenBy = await call('alerts:test', { target });
    });
</script>

<div class="stack" role="group" aria-label={target === 'notifyUrl' ? 'Webhook' : 'Heartbeat'}>
  <Field label={REMOTE_LABELS[target]} {hint} error={task.error ?? undefined}>
    {#snippet children(control)}
      <div class="line">
        <input
          {...control}
          type="text"
          autocomplete="off"
          spellcheck="false"
          placeholder={host ? `${host}/… (saved)` : 'None'}
          bind:value={typed}
          onchange={() => {
            if (typed.trim()) void change(typed.trim());
          }}
        />
        {#if typed.trim()}
          <Button disabled={task.busy} onclick={() => change(typed.trim())}>Save address</Button>
        {:else if host}
          <Button disabled={task.busy} onclick={test}>Send test</Button>
          <Button disabled={task.busy} onclick={() => change(null)}>Remove</Button>
        {/if}
      </div>
    {/snippet}
  </Field>
  {#if takenBy}<Banner tone="success" compact>
      {takenBy} took the test. Check that it shows there.
    </Banner>{/if}
</div>

<style>
  .line {
    display: flex;
    flex-wrap: wrap;
    gap: 8px;
  }
  input {
    flex: 1 1 160px;
    min-width: 0;
  }
</style>
