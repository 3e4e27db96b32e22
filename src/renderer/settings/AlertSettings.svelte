<script lang="ts">
  import type { RemotePatch, RemoteView } from '../../shared/remote-alerts';
  import { call } from '../bridge';
  import Banner from '../components/Banner.svelte';
  import CheckboxField from '../components/CheckboxField.svelte';
  import Loaded from '../components/Loaded.svelte';
  import TaskError from '../components/TaskError.svelte';
  import { Query } from '../stores/query.svelte';
  import { Task } from '../stores/task.svelte';
  import SecretAddress from './SecretAddress.svelte';

  const alerts = new Query(() => call('alerts:view'), { topics: ['settings'] });
  const task = new Task();

  async function save(patch: RemotePatch) {
    alerts.set(await call('alerts:save', patch));
  }
</script>

<section class="card padded stack" aria-labelledby="remote-alerts">
  <h2 id="remote-alerts">Alerts to a chat or monitor</h2>
  <Loaded query={alerts}>
    {#snippet children(view: RemoteView)}
      {#if view.failure}<Banner tone="warning">{view.failure}</Banner>{/if}
      <SecretAddress
        target="notifyUrl"
        hint="From Slack, Teams, Mattermost or a monitor. Alerts name this computer, but no sample, run or file."
        host={view.hosts.notifyUrl}
        save={(notifyUrl: string | null) => save({ notifyUrl })}
      />
      <CheckboxField
        label="Post problems only"
        hint="Leaves out that an analysis was submitted or has finished."
        checked={view.problemsOnly}
        save={(problemsOnly: boolean) => task.run(() => save({ problemsOnly }))}
      />
      <TaskError {task} />
      <SecretAddress
        target="heartbeatUrl"
        hint="Requested every minute while folders are being watched, so that IT notices when it stops."
        host={view.hosts.heartbeatUrl}
        save={(heartbeatUrl: string | null) => save({ heartbeatUrl })}
      />
    {/snippet}
  </Loaded>
</section>
