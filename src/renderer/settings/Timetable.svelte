<!-- The hours of the week that have a speed limit of their own. -->
<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import X from '@lucide/svelte/icons/x';
  import { capitalised } from '../../shared/format';
  import { BYTES_PER_MBIT, DAYS, limitSpan, type LimitSpan } from '../../shared/rate';
  import Button from '../components/Button.svelte';
  import Checkbox from '../components/Checkbox.svelte';
  import TaskError from '../components/TaskError.svelte';
  import TextInput from '../components/TextInput.svelte';
  import { Task } from '../stores/task.svelte';
  import LockNote from './LockNote.svelte';
  import { readMegabits, showMegabits } from './megabits';

  type Props = { spans: LimitSpan[]; lockedBy?: string; save: (spans: LimitSpan[]) => Promise<void> };
  const { spans, lockedBy, save }: Props = $props();

  const WORKING_HOURS = { days: DAYS.slice(0, 5), from: '08:00', to: '18:00', rate: 20 * BYTES_PER_MBIT };
  const task = new Task();
  let saving = Promise.resolve();

  /** Changes take turns, so that a quick second one builds on the first. */
  function update(change: () => LimitSpan[]): Promise<void> {
    saving = saving.then(() =>
      task.run(async () => {
        const { data, error } = limitSpan.array().safeParse(change());
        if (error) throw new Error(`Not saved. The hours ${error.issues[0]?.message ?? 'are not valid'}.`);
        await save(data);
      }),
    );
    return saving;
  }
  const edit = (index: number, change: (span: LimitSpan) => Partial<LimitSpan>) =>
    update(() => spans.map((span, at) => (at === index ? { ...span, ...change(span) } : span)));
</script>

{#each spans as span, index (index)}
  <fieldset disabled={lockedBy !== undefined} aria-label="Hours {index + 1}">
    <div class="line">
      {#each DAYS as day (day)}
        <label>
          <Checkbox
            checked={span.days.includes(day)}
            save={(on: boolean) =>
              edit(index, ({ days }) => ({
                days: DAYS.filter((one) => (one === day ? on : days.includes(one))),
              }))}
          />
          {capitalised(day)}
        </label>
      {/each}
    </div>
    <div class="line">
      {#each ['from', 'to'] as const as end (end)}
        <label>
          {end === 'from' ? 'From' : 'to'}
          <TextInput
            value={span[end]}
            save={(typed: string) => edit(index, () => ({ [end]: typed.padStart(5, '0') }))}
          />
        </label>
      {/each}
      <label>
        <TextInput
          placeholder="No limit"
          value={showMegabits(span.rate)}
          save={(typed: string) => edit(index, () => ({ rate: readMegabits(typed) }))}
        />
        Mbit/s
      </label>
      {#if !lockedBy}<Button
          variant="quiet"
          icon={X}
          aria-label="Remove these hours"
          onclick={() => update(() => spans.filter((_, at) => at !== index))}
        />{/if}
    </div>
    {#if span.to <= span.from}<p class="small muted">Ends on the next day.</p>{/if}
  </fieldset>
{/each}
<TaskError {task} />
{#if lockedBy}
  <LockNote>Hours with their own limit are locked by {lockedBy}</LockNote>
{:else}
  <div class="row">
    <Button icon={Plus} onclick={() => update(() => [...spans, WORKING_HOURS])}>
      Add hours with their own limit
    </Button>
  </div>
{/if}

<style>
  fieldset {
    display: grid;
    gap: 8px;
    min-width: 0;
    margin: 0;
    padding: 10px;
    border: 1px solid color-mix(in srgb, currentColor 15%, transparent);
    border-radius: 6px;
  }
  .line {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 6px 10px;
  }
  label {
    display: flex;
    align-items: center;
    gap: 4px;
  }
  label :global(input[type='text']) {
    width: 5.5em;
  }
</style>
