<script lang="ts">
  import type { DraftView } from '../../shared/draft-view';
  import { NAME_LIMIT, type ChosenOptions } from '../../shared/options';
  import type { Preset } from '../../shared/presets';
  import Banner from '../components/Banner.svelte';
  import Field from '../components/Field.svelte';
  import Select from '../components/Select.svelte';
  import TextInput from '../components/TextInput.svelte';
  import DraftPreset from '../options/DraftPreset.svelte';
  import MoreOptions from '../options/MoreOptions.svelte';
  import OptionSelect from '../options/OptionSelect.svelte';
  import PrivacyOptions from '../options/PrivacyOptions.svelte';
  import { getWorkspace } from '../stores/workspace';
  import RunSummary from './RunSummary.svelte';

  type Props = {
    draft: DraftView;
    choose: (change: ChosenOptions) => Promise<void>;
    usePreset: (preset: Preset | undefined) => Promise<void>;
  };
  const { draft, choose, usePreset }: Props = $props();
  const workspace = getWorkspace();
  const { account } = workspace;

  const { lab } = $derived(draft.resolved);
  const labs = $derived(
    (draft.runOwner?.labs ?? account.value?.labs ?? (lab ? [lab] : [])).map(({ id, name }) => ({
      value: id,
      label: name,
    })),
  );
  const codes = $derived(draft.analyses.flatMap(({ code }) => code ?? []));
  const hasProblem = (wanted: string) => draft.problems.some(({ code }) => code === wanted);
</script>

<div class="stack">
  {#if draft.follows}
    <Banner tone="info">
      {draft.follows.reason === null ? 'Runs' : 'Corrects'} “{draft.follows.name}”{draft.follows.reason ===
      null
        ? ' again'
        : ''}, which uses credits. Files that the service still has are not uploaded again.
    </Banner>
  {/if}
  <RunSummary {draft} />
  <Field label="Analysis name" hint={codes.length > 0 ? `Sent as ${codes.join(', ')}` : undefined}>
    {#snippet children(control)}
      <TextInput
        {...control}
        maxlength={NAME_LIMIT}
        value={draft.name}
        save={(name: string) => choose({ name: name || undefined })}
      />
    {/snippet}
  </Field>
  <DraftPreset {draft} use={usePreset} />
  <Field
    label="Lab"
    lockedBy={workspace.lockOf('lab')}
    error={account.value ? undefined : (account.error ?? undefined)}
  >
    {#snippet children(control)}
      <Select
        {...control}
        choices={labs}
        blank="No lab"
        value={lab?.id}
        save={(id?: string) => choose({ lab: id ?? null })}
      />
    {/snippet}
  </Field>
  <OptionSelect
    {draft}
    {choose}
    option="sampleType"
    blank="Choose…"
    needed={hasProblem('sample-type-needed') && 'Needed before you can submit'}
  />
  <div class="stack privacy">
    <PrivacyOptions chosen={draft.chosen} inForce={draft.protection} {choose} />
  </div>
  <OptionSelect
    {draft}
    {choose}
    option="platform"
    blank="Choose…"
    needed={hasProblem('platform-needed') && 'Which sequencer made these reads? The files do not say.'}
  />
  <OptionSelect {draft} {choose} option="kit" blank="Not given" />
  <OptionSelect {draft} {choose} option="moleculeType" blank="Default" />
  <MoreOptions {draft} {choose} />
</div>

<style>
  .stack {
    gap: 8px;
  }
  .privacy {
    padding-block: 8px;
    border-block: 1px solid var(--line);
  }
</style>
