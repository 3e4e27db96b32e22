<!-- Coded names and host removal, in a draft, a folder or a preset. -->
<script lang="ts">
  import { tick } from 'svelte';
  import { isSameIndexName } from '../../shared/host-indexes';
  import type { ChosenOptions } from '../../shared/options';
  import type { Protection } from '../../shared/outgoing';
  import { call } from '../bridge';
  import Button from '../components/Button.svelte';
  import CheckboxField from '../components/CheckboxField.svelte';
  import Field from '../components/Field.svelte';
  import Select from '../components/Select.svelte';
  import { Query } from '../stores/query.svelte';
  import { getWorkspace } from '../stores/workspace';

  const EARLIER = 'the earlier analysis of these reads';

  type Props = {
    chosen: ChosenOptions;
    /** What a draft will get, which an earlier analysis can make stricter than what is chosen. */
    inForce?: Protection | undefined;
    choose: (change: ChosenOptions) => Promise<void>;
  };
  const { chosen, inForce, choose }: Props = $props();
  const workspace = getWorkspace();
  const indexes = new Query(() => call('host-indexes:list'), { topics: ['host-indexes'] });

  const isCoded = $derived(inForce?.codedNames ?? chosen.codedNames ?? false);
  const wanted = $derived(inForce?.host?.name ?? chosen.removeHost ?? undefined);
  const all = $derived(indexes.value ?? []);
  const index = $derived(all.find(({ name }) => wanted !== undefined && isSameIndexName(name, wanted)));
  const isMissing = $derived(wanted !== undefined && indexes.value !== undefined && !index);
  const choices = $derived(
    [...all.map(({ name }) => name), ...(wanted && !index ? [wanted] : [])].map((name) => ({
      value: name,
      label: `Remove: ${name}`,
    })),
  );
  const hint = $derived.by(() => {
    if (!index) return indexes.value?.length === 0 ? 'Removing them needs a host index.' : undefined;
    return index.recognisesHuman
      ? 'They stay on this computer. Some can be missed.'
      : 'This index does not recognise human DNA.';
  });
</script>

<CheckboxField
  label="Send codes instead of names"
  hint="You still see your own names here."
  lockedBy={workspace.lockOf('codedNames') ?? (isCoded && !chosen.codedNames ? EARLIER : undefined)}
  checked={isCoded}
  save={(codedNames: boolean) => choose({ codedNames })}
/>
<div>
  <Field
    label="Human or other host reads"
    {hint}
    error={isMissing ? `This computer has no index called “${wanted ?? ''}”.` : (indexes.error ?? undefined)}
    lockedBy={workspace.lockOf('removeHost') ?? (wanted && !chosen.removeHost ? EARLIER : undefined)}
  >
    {#snippet children(control)}
      <Select
        {...control}
        {choices}
        blank="Send every read"
        value={index?.name ?? wanted}
        save={(name?: string) => choose({ removeHost: name ?? null })}
      />
    {/snippet}
  </Field>
  {#if isMissing || indexes.value?.length === 0}
    <Button
      variant="quiet"
      onclick={() => {
        workspace.navigation.open('settings');
        void tick().then(() => document.getElementById('privacy')?.scrollIntoView());
      }}
    >
      Add an index in Settings
    </Button>
  {/if}
</div>
