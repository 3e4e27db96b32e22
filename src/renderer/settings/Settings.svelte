<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import GraduationCap from '@lucide/svelte/icons/graduation-cap';
  import { call } from '../bridge';
  import Button from '../components/Button.svelte';
  import Screen from '../components/Screen.svelte';
  import TaskError from '../components/TaskError.svelte';
  import PresetSettings from '../options/PresetSettings.svelte';
  import { Query } from '../stores/query.svelte';
  import { Task } from '../stores/task.svelte';
  import { getWorkspace } from '../stores/workspace';
  import AdvancedSettings from './AdvancedSettings.svelte';
  import AlertSettings from './AlertSettings.svelte';
  import BackgroundSettings from './BackgroundSettings.svelte';
  import Diagnostics from './Diagnostics.svelte';
  import NetworkSettings from './NetworkSettings.svelte';
  import PrivacySettings from './PrivacySettings.svelte';
  import ServiceSettings from './ServiceSettings.svelte';

  const workspace = getWorkspace();
  const { practice, version, dataFolder } = $derived(workspace.app);
  const preferences = new Query(() => call('preferences:view'), { topics: ['settings'] });
  const task = new Task();
</script>

<Screen title="Settings">
  <TaskError {task} />
  <div class="columns">
    <div class="stack">
      <section class="card padded stack" aria-labelledby="service">
        <h2 id="service">Service</h2>
        {#if practice}
          <p class="muted">
            Readlift is using its own practice service. Leave practice mode to set up or change your real one.
          </p>
        {:else}
          <ServiceSettings saveLabel="Save" />
        {/if}
      </section>
      <PrivacySettings />
      {#if !practice}<section class="card padded stack" aria-labelledby="network">
          <h2 id="network">Network</h2>
          <NetworkSettings />
        </section>
        <section class="card padded stack" aria-labelledby="advanced">
          <h2 id="advanced">Advanced</h2>
          <AdvancedSettings />
        </section>{/if}
    </div>
    <div class="stack">
      <section class="card padded stack" aria-labelledby="background">
        <h2 id="background">In the background</h2>
        <BackgroundSettings />
      </section>
      {#if !practice}<AlertSettings />{/if}
      <PresetSettings />
      <Diagnostics />
      <section class="card padded stack" aria-labelledby="practice">
        <h2 id="practice">Practice</h2>
        <p class="muted">
          A service on this computer, for learning and training. Its drafts, queue and analyses are kept apart
          from your real ones.
        </p>
        <div class="row">
          <Button
            icon={GraduationCap}
            disabled={task.busy}
            onclick={() => task.run(() => call(practice ? 'practice:leave' : 'practice:enter'))}
          >
            {practice ? 'Use the real service' : 'Try practice mode'}
          </Button>
        </div>
      </section>
      <section class="card padded stack" aria-labelledby="about">
        <h2 id="about">About Readlift</h2>
        <dl class="facts">
          <dt>Version</dt>
          <dd>{version}</dd>
          <dt>Data folder</dt>
          <dd class="name">{dataFolder}</dd>
          {#if preferences.value?.policyFile}<dt>Policy file</dt>
            <dd class="name">{preferences.value.policyFile}</dd>{/if}
        </dl>
        <div class="row">
          <Button icon={FolderOpen} onclick={() => task.run(() => call('app:show-data-folder'))}>
            Show data folder
          </Button>
        </div>
      </section>
    </div>
  </div>
</Screen>
