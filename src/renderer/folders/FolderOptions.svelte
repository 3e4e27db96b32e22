<script lang="ts">
  import type { Snippet } from 'svelte';
  import { LAB_OPTIONS, NAME_LIMIT, type ChosenOptions, type ResolvedOptions } from '../../shared/options';
  import type { Lab } from '../../shared/service/responses';
  import { NAME_FIELDS } from '../../shared/watch';
  import { call } from '../bridge';
  import Banner from '../components/Banner.svelte';
  import Field from '../components/Field.svelte';
  import Select from '../components/Select.svelte';
  import MoreOptions from '../options/MoreOptions.svelte';
  import OptionSelect from '../options/OptionSelect.svelte';
  import PrivacyOptions from '../options/PrivacyOptions.svelte';
  import type { RefusedLimits } from '../stores/forms.svelte';
  import { Query } from '../stores/query.svelte';
  import { getWorkspace } from '../stores/workspace';

  const DETECTED = ['platform', 'kit'] as const;
  const FIELDS = NAME_FIELDS.map((field) => `{${field}}`).join(', ');

  type Props = {
    options: ChosenOptions;
    refusedLimits: RefusedLimits;
    resolved: ResolvedOptions;
    labs: Lab[];
    needsSampleType: boolean;
    /** The folder's own options, laid over its preset's and under the policy's. */
    inForce: ChosenOptions;
    children: Snippet;
  };
  let {
    options = $bindable(),
    refusedLimits = $bindable(),
    resolved,
    labs,
    needsSampleType,
    inForce,
    children: presetField,
  }: Props = $props();
  const workspace = getWorkspace();

  const lab = $derived(labs.find(({ id }) => id === resolved.lab?.id));
  const template = $derived(options.name ?? '');
  const example = new Query(() => call('folders:name-example', { template }), {
    key: () => template,
    enabled: () => template !== '',
  });

  // A platform or kit detected in a run outranks the lab's default, so these fields do not show the default.
  const draft = $derived.by(() => {
    const [values, origins] = [{ ...resolved.values }, { ...resolved.origins }];
    for (const option of DETECTED.filter((own) => origins[own] === 'lab')) {
      values[option] = undefined;
      origins[option] = 'unset';
    }
    return { chosen: inForce, resolved: { ...resolved, values, origins } };
  });

  function choose(change: ChosenOptions): Promise<void> {
    // "Accept the lab's value" normally clears the folder's own. If the value comes from the preset there is
    // none to clear, so the lab's is stored as the folder's own.
    const accepted = LAB_OPTIONS.filter(
      (key) => key in change && options[key] === undefined && resolved.origins[key] === 'enforced',
    );
    options = {
      ...options,
      ...change,
      ...Object.fromEntries(accepted.map((key) => [key, resolved.values[key]])),
    };
    return Promise.resolve();
  }
</script>

<section class="card padded stack" aria-label="Each analysis">
  <h2>Each analysis</h2>
  {@render presetField()}
  <Field label="Lab" lockedBy={workspace.lockOf('lab')}>
    {#snippet children(control)}
      <Select
        {...control}
        choices={labs.map(({ id, name }) => ({ value: id, label: name }))}
        blank="No lab"
        value={resolved.lab?.id}
        save={(id?: string) => choose({ lab: id ?? null })}
      />
    {/snippet}
  </Field>
  {#each resolved.notices as { code, tone, message } (code)}<Banner {tone} compact>{message}</Banner>{/each}
  {#if lab?.auto_share_analyses === false && !workspace.hasLabFolder}
    <Banner tone="info" compact>
      {lab.name} does not share analyses, so colleagues cannot see each other’s. If another workstation watches
      this folder too, choose a lab folder in Settings, or each run is sent twice.
    </Banner>
  {/if}
  <div class="pairs">
    <OptionSelect
      {draft}
      {choose}
      option="sampleType"
      blank={needsSampleType ? 'Choose…' : 'From the sheet'}
      needed={needsSampleType && 'Needed, unless each run waits for its sheet'}
    />
    <OptionSelect {draft} {choose} option="moleculeType" blank="Default" />
    <OptionSelect {draft} {choose} option="platform" blank="Detect in each run" />
    <OptionSelect {draft} {choose} option="kit" blank="Detect in each run" />
  </div>
  <Field
    label="Analysis name"
    error={example.error ?? undefined}
    hint={example.value === undefined
      ? `You can use ${FIELDS}, as in “{run} {date}”.`
      : `For example “${example.value}”. You can use ${FIELDS}.`}
  >
    {#snippet children(control)}
      <input
        {...control}
        type="text"
        spellcheck="false"
        maxlength={NAME_LIMIT}
        placeholder="The run’s own name"
        bind:value={() => template, (name) => void choose({ name: name || undefined })}
      />
    {/snippet}
  </Field>
  <PrivacyOptions chosen={inForce} {choose} />
  <MoreOptions {draft} {choose} bind:refusedLimits />
</section>

<style>
  section {
    gap: 8px;
  }
  .pairs {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 8px;
  }
</style>
