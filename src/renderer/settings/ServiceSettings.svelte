<script lang="ts">
  import { untrack } from 'svelte';
  import {
    CONNECTION_LABELS,
    serviceConnection,
    type AddressFault,
    type ServiceConnection,
    type SettingsView,
  } from '../../shared/settings';
  import { call } from '../bridge';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import Field from '../components/Field.svelte';
  import Loaded from '../components/Loaded.svelte';
  import TaskError from '../components/TaskError.svelte';
  import { Query } from '../stores/query.svelte';
  import { Task } from '../stores/task.svelte';
  import { lockOf } from './locks';

  type Key = keyof ServiceConnection;

  const KEYS = serviceConnection.keyof().options;
  const HINTS: Record<Key, string> = {
    baseUrl: 'Where reads are sent, such as https://api.example.org',
    authUrl: 'Where you sign in, such as https://auth.example.org',
    clientId: 'The name under which the service knows Readlift',
    redirectUri: 'Exactly as registered, such as http://localhost:8411/callback',
  };

  /** `fault` is one found elsewhere, which a person has come to correct. */
  type Props = { saveLabel: string; fault?: AddressFault | null; typed?: Partial<ServiceConnection> };
  let { saveLabel, fault = null, typed = $bindable({}) }: Props = $props();

  const settings = new Query(() => call('settings:view'), { topics: ['settings'] });
  const saving = new Task();
  let attempted = $state(false);
  let form = $state<HTMLFormElement>();
  let saved = $state<'tried' | 'untried' | null>(null);
  let faults = $state.raw<AddressFault[]>(untrack(() => (fault ? [fault] : [])));
  let trying = $state(false);

  const entered = $derived({
    baseUrl: '',
    authUrl: '',
    clientId: '',
    redirectUri: '',
    ...settings.value?.connection,
    // A lock may come after something was typed.
    ...Object.fromEntries(
      Object.entries(typed).filter(([key]) => !settings.value?.locked.some((own) => own === key)),
    ),
  });
  const isChanged = $derived(KEYS.some((key) => entered[key] !== (settings.value?.connection[key] ?? '')));
  const parsed = $derived(serviceConnection.safeParse(entered));

  function errorOf(key: Key) {
    const issue = attempted ? parsed.error?.issues.find(({ path }) => path[0] === key) : undefined;
    return issue
      ? `${CONNECTION_LABELS[key]} ${issue.message}.`
      : faults.find((own) => own.key === key)?.message;
  }

  function enter(key: Key, value: string) {
    typed = { ...typed, [key]: value };
    saved = null;
    faults = faults.filter((own) => own.key !== key);
  }

  async function save({ tryFirst }: { tryFirst: boolean }) {
    const goTo = (key: PropertyKey | undefined) =>
      form?.querySelector<HTMLElement>(`[name=${String(key)}]`)?.focus();
    attempted = true;
    saved = null;
    const { data, error } = parsed;
    if (error) {
      goTo(error.issues[0]?.path[0]);
      return;
    }
    if (tryFirst) {
      faults = [];
      trying = true;
      faults = await call('settings:try-service', data).finally(() => (trying = false));
      if (faults.length > 0) {
        goTo(faults[0]?.key);
        return;
      }
    }
    await call('settings:save-service', data);
    settings.set(await call('settings:view'));
    [typed, faults] = [{}, []];
    saved = tryFirst ? 'tried' : 'untried';
  }

  function onsubmit(event: SubmitEvent & { currentTarget: HTMLFormElement }) {
    event.preventDefault();
    void saving.run(() => save({ tryFirst: true }));
  }
</script>

<Loaded query={settings}>
  {#snippet children(view: SettingsView)}
    <form bind:this={form} class="stack" novalidate {onsubmit}>
      {#each view.notices as notice (notice)}<Banner tone="warning">{notice}</Banner>{/each}
      {#each KEYS as key (key)}
        <Field
          label={CONNECTION_LABELS[key]}
          hint={HINTS[key]}
          error={errorOf(key)}
          lockedBy={lockOf(view, key)}
        >
          {#snippet children(control)}
            <input
              {...control}
              name={key}
              spellcheck="false"
              bind:value={
                () => entered[key],
                (value) => {
                  enter(key, value);
                }
              }
              readonly={trying}
              {@attach (input: HTMLInputElement) => {
                if (fault?.key === key) input.focus();
              }}
            />
          {/snippet}
        </Field>
      {/each}
      <TaskError task={saving} />
      {#if saved === 'tried'}<Banner tone="success">Saved. The addresses answer.</Banner>
      {:else if saved}<Banner tone="warning">
          Saved, though not every address works. Nothing can be sent until they do.
        </Banner>
      {:else if attempted && faults.length > 0}<Banner tone="warning" compact>
          Not saved yet. If you are offline, or need to set a proxy in Settings first, you can save anyway.
        </Banner>{/if}
      {#if KEYS.some((key) => !view.locked.includes(key))}
        <div class="row">
          <Button type="submit" variant="primary" disabled={saving.busy}>{saveLabel}</Button>
          {#if attempted && faults.length > 0}
            <Button disabled={saving.busy} onclick={() => saving.run(() => save({ tryFirst: false }))}>
              Save anyway
            </Button>
          {/if}
          <p class="muted" aria-live="polite">
            {#if trying}Trying the addresses…{:else if isChanged && !(attempted && faults.length > 0)}Not
              saved yet{/if}
          </p>
        </div>
      {/if}
    </form>
  {/snippet}
</Loaded>
