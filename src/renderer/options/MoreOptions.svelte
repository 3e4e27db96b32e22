<script lang="ts">
  import type { DraftView } from '../../shared/draft-view';
  import { DATABASE_LABELS } from '../../shared/labels';
  import type { ChosenOptions } from '../../shared/options';
  import CheckboxField from '../components/CheckboxField.svelte';
  import Field from '../components/Field.svelte';
  import Select from '../components/Select.svelte';
  import TextInput from '../components/TextInput.svelte';
  import type { RefusedLimits } from '../stores/forms.svelte';
  import { getWorkspace } from '../stores/workspace';
  import { joinFacts } from '../wording';
  import LimitOptions from './LimitOptions.svelte';
  import OptionSelect from './OptionSelect.svelte';

  const ANIMAL_READS = [
    { value: 'true', label: 'Filter them out' },
    { value: 'false', label: 'Keep them' },
  ];
  const REGIONS = [
    { option: 'storageRegion', label: 'Storage region' },
    { option: 'cloudRegion', label: 'Analysis region' },
  ] as const;

  type Props = {
    draft: Pick<DraftView, 'chosen' | 'resolved'>;
    choose: (change: ChosenOptions) => Promise<void>;
    refusedLimits?: RefusedLimits;
  };
  let { draft, choose, refusedLimits = $bindable({}) }: Props = $props();
  const workspace = getWorkspace();

  const { values } = $derived(draft.resolved);
  // A folded option that is set must not go unnoticed.
  const inForce = $derived(
    joinFacts(
      values.testMode && 'Test mode',
      values.database && values.database !== 'SERVICE_DEFAULT' && DATABASE_LABELS[values.database],
      values.pipelineVersion && `Pipeline ${values.pipelineVersion}`,
      values.filterAnimalReads !== undefined &&
        `Animal reads ${values.filterAnimalReads ? 'filtered out' : 'kept'}`,
      values.includeInLabDb === false && 'Not in lab database',
      values.storageRegion,
      values.cloudRegion,
    ),
  );
</script>

<LimitOptions limits={draft.chosen} {choose} bind:refused={refusedLimits} />
<details>
  <summary>More options <span class="muted small">{inForce}</span></summary>
  <div class="stack">
    <div class="pairs">
      <OptionSelect {draft} {choose} option="database" blank="Not given" />
      <OptionSelect {draft} {choose} option="pipelineVersion" blank="Default" />
      {#each REGIONS as { option, label } (option)}
        <Field {label} lockedBy={workspace.lockOf(option)}>
          {#snippet children(control)}
            <TextInput
              {...control}
              maxlength={100}
              placeholder="Default"
              value={values[option] ?? ''}
              save={(region: string) => choose({ [option]: region || undefined })}
            />
          {/snippet}
        </Field>
      {/each}
      <Field label="Animal reads" lockedBy={workspace.lockOf('filterAnimalReads')}>
        {#snippet children(control)}
          <Select
            {...control}
            choices={ANIMAL_READS}
            blank="Default"
            value={values.filterAnimalReads?.toString()}
            save={(choice?: string) =>
              choose({ filterAnimalReads: choice === undefined ? undefined : choice === 'true' })}
          />
        {/snippet}
      </Field>
    </div>
    <CheckboxField
      label="Include in the lab database"
      hint="The service does this unless told not to."
      lockedBy={workspace.lockOf('includeInLabDb')}
      checked={values.includeInLabDb ?? true}
      save={(includeInLabDb: boolean) => choose({ includeInLabDb })}
    />
    <CheckboxField
      label="Test mode"
      hint="Marks the analysis as a test. It may still use credits."
      lockedBy={workspace.lockOf('testMode')}
      checked={values.testMode ?? false}
      save={(testMode: boolean) => choose({ testMode })}
    />
  </div>
</details>

<style>
  details {
    padding-top: 10px;
    border-top: 1px solid var(--line);
  }
  summary span {
    margin-left: 6px;
    font-weight: 400;
  }
  .stack {
    margin-top: 10px;
  }
  .pairs {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 10px 8px;
  }
</style>
