<!-- An option that a lab can give a default for, or lock. -->
<script lang="ts">
  import type { DraftView } from '../../shared/draft-view';
  import { choicesOf, labelOf } from '../../shared/labels';
  import type { ChosenOptions, LabOption, OptionOrigin } from '../../shared/options';
  import { PRESET_OPTIONS } from '../../shared/presets';
  import Button from '../components/Button.svelte';
  import Field from '../components/Field.svelte';
  import Select from '../components/Select.svelte';
  import { getWorkspace } from '../stores/workspace';

  const ORIGIN_HINTS: Partial<Record<OptionOrigin, string>> = {
    detected: 'Found in the run',
    lab: 'The lab’s default',
    user: 'Your account’s default',
  };

  type Props = {
    draft: Pick<DraftView, 'chosen' | 'resolved'>;
    option: LabOption | 'pipelineVersion';
    blank: string;
    /** Why it has to be chosen, while it has not been. */
    needed?: string | false;
    choose: (change: ChosenOptions) => Promise<void>;
  };
  const { draft, option, blank, needed = false, choose }: Props = $props();
  const workspace = getWorkspace();

  const { values, origins, lab } = $derived(draft.resolved);
  const locked = $derived(origins[option] === 'enforced');
  const overruled = $derived(
    locked && draft.chosen[option] !== undefined && draft.chosen[option] !== values[option],
  );
  const { title: label, takes } = $derived(PRESET_OPTIONS[option]);
  const choices = $derived(
    choicesOf<string>(takes).map((value) => ({ value, label: labelOf(takes, value) })),
  );
</script>

<div>
  <Field
    {label}
    error={needed || undefined}
    hint={ORIGIN_HINTS[origins[option]]}
    lockedBy={locked ? lab?.name : workspace.lockOf(option)}
  >
    {#snippet children(control)}
      <Select
        {...control}
        {choices}
        {blank}
        value={values[option]}
        save={(value?: string) => choose({ [option]: value })}
      />
    {/snippet}
  </Field>
  {#if overruled && !workspace.lockOf(option)}
    <Button variant="danger" onclick={() => choose({ [option]: undefined })}>
      Accept the lab’s {label.toLowerCase()}
    </Button>
  {/if}
</div>
