<!-- The limits on a run's reads, in a draft, a folder or a preset. -->
<script lang="ts">
  import { formOf, LIMIT_KEYS, parseLimit, type LimitKey, type Limits } from '../../shared/limits';
  import { describeChoices, PRESET_OPTIONS } from '../../shared/presets';
  import Field from '../components/Field.svelte';
  import type { RefusedLimits } from '../stores/forms.svelte';
  import { getWorkspace } from '../stores/workspace';

  /**
   * `refused` holds typed text that is not a valid limit. It stays in its field, and the error says which
   * limit still applies.
   */
  type Props = { limits: Limits; choose: (change: Limits) => Promise<void>; refused: RefusedLimits };
  let { limits, choose, refused = $bindable() }: Props = $props();
  const workspace = getWorkspace();
  let open = $state(LIMIT_KEYS.some((key) => refused[key]));

  const set = $derived(LIMIT_KEYS.filter((key) => limits[key] !== undefined));
  const inForce = $derived(
    describeChoices({ options: Object.fromEntries(set.map((key) => [key, limits[key]])) }),
  );
  const shown = (key: LimitKey) => limits[key]?.toLocaleString('en-GB') ?? '';

  async function save(key: LimitKey, text: string) {
    const value = parseLimit(key, text);
    refused = { ...refused, [key]: value === undefined && text.trim() !== '' ? text : undefined };
    if (refused[key] === undefined) await choose({ [key]: value });
  }
</script>

<details bind:open>
  <summary>Limits <span class="muted small">{set.length > 0 ? inForce : 'None'}</span></summary>
  <div class="stack">
    <p class="muted small">
      A sample under a minimum is left out. A negative control over its maximum holds the run. A pair counts
      as two reads.
    </p>
    {#each LIMIT_KEYS as key (key)}
      <Field
        label={PRESET_OPTIONS[key].title}
        lockedBy={workspace.lockOf(key)}
        error={refused[key] && `Not saved, so the limit is ${shown(key) || 'off'}. Give ${formOf(key)}.`}
      >
        {#snippet children(control)}
          <input
            {...control}
            type="text"
            spellcheck="false"
            placeholder="No limit"
            value={refused[key] ?? shown(key)}
            onchange={(event) => save(key, event.currentTarget.value)}
          />
        {/snippet}
      </Field>
    {/each}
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
    gap: 8px;
    margin-top: 8px;
  }
</style>
