<script lang="ts">
  import {
    FILTER_KINDS,
    folderConfig,
    WATCH_MODE_LABELS,
    WATCH_MODES,
    type FolderConfig,
    type WatchMode,
  } from '../../shared/watch';
  import { messageOf } from '../bridge';
  import CheckboxField from '../components/CheckboxField.svelte';
  import Field from '../components/Field.svelte';
  import TextInput from '../components/TextInput.svelte';
  import type { FolderEntry } from '../stores/forms.svelte';
  import { readNumber } from '../typed-number';
  import { joinFacts } from '../wording';
  import FolderField from './FolderField.svelte';
  import { joinPatterns, splitPatterns } from './patterns';

  const MODE_HINTS: Record<WatchMode, string> = {
    automatic: 'Uploads while sequencing, and submits when the run has finished.',
    'ask-before-submit': 'No credits are used until someone approves the finished run.',
    'ask-before-upload': 'Nothing leaves this computer until someone approves the run.',
  };
  const FILTERS = {
    path: { label: 'Path', example: 'Routine*' },
    barcode: { label: 'Barcode', example: 'barcode0*' },
    alias: { label: 'Sample name or alias', example: 'CSF*, NTC*' },
    project: { label: 'Project', example: '!Research' },
  };
  const TIMES = [
    {
      key: 'quietSeconds',
      label: 'Quiet time (seconds)',
      unit: 1,
      hint: 'A file unchanged this long is closed.',
    },
    {
      key: 'rescanSeconds',
      label: 'Scan every (seconds)',
      unit: 1,
      hint: 'Finds what a share does not announce.',
    },
    {
      key: 'batchSeconds',
      label: 'Batch time (minutes)',
      unit: 60,
      hint: 'Only for reads that nothing marks as finished.',
    },
    {
      key: 'abandonedSeconds',
      label: 'Flag a silent run after (hours)',
      unit: 3600,
      hint: 'It may have been stopped.',
    },
    {
      key: 'overdueSeconds',
      label: 'Overdue after (minutes)',
      unit: 60,
      hint: 'You are told if a finished run has no analysis by then.',
    },
  ] as const;

  type Props = { config: FolderConfig; refused: FolderEntry['refusedTimes']; joins: boolean };
  let { config = $bindable(), refused = $bindable(), joins }: Props = $props();
  let showsTimes = $state(TIMES.some(({ key }) => refused[key]));

  const waitsForSheet = $derived(config.requireSheet || config.sheetsDir !== null);
  const filtering = $derived(FILTER_KINDS.filter((kind) => config.filters[kind].length > 0));

  function set(change: Partial<FolderConfig>): Promise<void> {
    config = { ...config, ...change };
    return Promise.resolve();
  }

  function setTime(key: (typeof TIMES)[number]['key'], text: string, unit: number): Promise<void> {
    let message = `“${text}” cannot be used. Enter a number above 0, such as 2 or 0.5, for a time of up to 30 days.`;
    try {
      // An emptied field goes back to the usual time.
      const { data } = folderConfig.shape[key].safeParse(text === '' ? undefined : readNumber(text) * unit);
      if (data !== undefined) {
        refused[key] = undefined;
        return set({ [key]: data });
      }
    } catch (error) {
      message = messageOf(error);
    }
    refused[key] = { text, message };
    return Promise.resolve();
  }
</script>

<section class="card padded stack" aria-label="Each run">
  <h2>Each run</h2>
  <Field label="When a run is found" hint={MODE_HINTS[config.mode]}>
    {#snippet children(control)}
      <select {...control} bind:value={config.mode}>
        {#each WATCH_MODES as mode (mode)}<option value={mode}>{WATCH_MODE_LABELS[mode]}</option>{/each}
      </select>
    {/snippet}
  </Field>
  <FolderField
    label="Results folder"
    purpose="results"
    blank="None: results stay on the service"
    bind:path={config.resultsDir}
  />
  <CheckboxField
    label="Wait for each run’s sample sheet"
    hint="Nothing of a run is uploaded until it has one."
    checked={waitsForSheet}
    save={(requireSheet: boolean) => set({ requireSheet, sheetsDir: null })}
  />
  {#if waitsForSheet}
    <FolderField
      label="Sheets folder"
      purpose="sheets"
      blank="None: sheets are attached by hand"
      hint="A sheet’s file name must hold its run’s name or flow cell."
      bind:path={() => config.sheetsDir, (sheetsDir) => void set({ sheetsDir, requireSheet: true })}
    />
  {/if}
  <CheckboxField
    label="Require a negative control"
    hint="A run without one waits for your approval."
    checked={config.requireControl}
    save={(requireControl: boolean) => set({ requireControl })}
  />
  <CheckboxField
    label="Join each sample’s files"
    hint="Sends a sample’s batches or lanes as one file."
    checked={joins}
    save={(join: boolean) => set({ join })}
  />
  <details>
    <summary>
      Filters
      <span class="muted small">
        {joinFacts(...filtering.map((kind) => FILTERS[kind].label)) || 'Every sample is sent'}
      </span>
    </summary>
    <p class="muted small">
      Only samples that match are sent, so remember the controls. Separate patterns with commas. * stands for
      anything, and a leading ! leaves out.
    </p>
    <div class="pairs">
      {#each FILTER_KINDS as kind (kind)}
        <Field label={FILTERS[kind].label}>
          {#snippet children(control)}
            <TextInput
              {...control}
              placeholder="Any, or e.g. {FILTERS[kind].example}"
              value={joinPatterns(config.filters[kind])}
              save={(text: string) => set({ filters: { ...config.filters, [kind]: splitPatterns(text) } })}
            />
          {/snippet}
        </Field>
      {/each}
    </div>
  </details>
  <details bind:open={showsTimes}>
    <summary>Times</summary>
    <div class="pairs">
      {#each TIMES as { key, label, unit, hint } (key)}
        <Field {label} {hint} error={refused[key]?.message}>
          {#snippet children(control)}
            <TextInput
              {...control}
              inputmode="decimal"
              value={refused[key]?.text ?? String(Number((config[key] / unit).toFixed(3)))}
              save={(text: string) => setTime(key, text, unit)}
            />
          {/snippet}
        </Field>
      {/each}
    </div>
  </details>
</section>

<style>
  section {
    gap: 8px;
  }
  details {
    padding-top: 8px;
    border-top: 1px solid var(--line);
  }
  summary span {
    margin-left: 6px;
    font-weight: 400;
  }
  .pairs {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    align-items: start;
    gap: 8px;
    margin-top: 8px;
  }
</style>
