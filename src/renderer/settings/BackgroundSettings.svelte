<script lang="ts">
  import Power from '@lucide/svelte/icons/power';
  import type { Args } from '../../shared/ipc';
  import type { SettingsView } from '../../shared/settings';
  import { call } from '../bridge';
  import Button from '../components/Button.svelte';
  import CheckboxField from '../components/CheckboxField.svelte';
  import Loaded from '../components/Loaded.svelte';
  import TaskError from '../components/TaskError.svelte';
  import { Query } from '../stores/query.svelte';
  import { Task } from '../stores/task.svelte';
  import { lockOf } from './locks';
  import LowCredits from './LowCredits.svelte';
  import SettingField from './SettingField.svelte';

  const preferences = new Query(() => call('preferences:view'), { topics: ['settings'] });
  const task = new Task();

  function save(patch: Args<'preferences:save'>) {
    return task.run(async () => {
      preferences.set(await call('preferences:save', patch));
    });
  }

  async function setCommand(command: string) {
    preferences.set(await call('preferences:set-command', { command }));
  }
</script>

<Loaded query={preferences}>
  {#snippet children(view: SettingsView)}
    <CheckboxField
      label="Start at login"
      hint="Readlift starts without its window, and carries on with its folders and uploads."
      checked={view.values.startAtLogin}
      save={(startAtLogin: boolean) => save({ startAtLogin })}
    />
    <CheckboxField
      label="Show notifications"
      hint="Events are listed on Today, under Alerts, either way."
      checked={view.values.notifications}
      save={(notifications: boolean) => save({ notifications })}
    />
    <SettingField
      label="Command to run on each event"
      hint="Optional. It is given the event as JSON on standard input. Practice events do not run it."
      value={view.values.notifyCommand ?? ''}
      lockedBy={lockOf(view, 'notifyCommand')}
      save={setCommand}
    />
  {/snippet}
</Loaded>
<LowCredits />
<TaskError {task} />
<div class="row">
  <Button icon={Power} onclick={() => task.run(() => call('app:quit'))}>Quit Readlift</Button>
  <p class="muted small">Closing the window leaves it running.</p>
</div>
