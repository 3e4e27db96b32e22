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
  import { goToPart } from './go-to-part';
  import LabFolderSettings from './LabFolderSettings.svelte';
  import NetworkSettings from './NetworkSettings.svelte';
  import PrivacySettings from './PrivacySettings.svelte';
  import ServiceSettings from './ServiceSettings.svelte';

  const workspace = getWorkspace();
  const { practice, version, dataFolder } = $derived(workspace.app);
  const preferences = new Query(() => call('preferences:view'), { topics: ['settings'] });
  const task = new Task();

  /** By the id of each one's heading. */
  const sections = $derived(
    Object.entries({
      service: 'Service',
      background: 'In the background',
      ...(!practice && { workstations: 'Several workstations', 'remote-alerts': 'Alerts' }),
      presets: 'Presets',
      privacy: 'Privacy',
      ...(!practice && { network: 'Network', advanced: 'Advanced' }),
      diagnostics: 'Diagnostics',
      practice: 'Practice',
      about: 'About Readlift',
    }),
  );
</script>

<Screen title="Settings">
  <TaskError {task} />
  <div class="layout">
    <nav aria-label="Parts of Settings">
      {#each sections as [id, title] (id)}
        <button
          type="button"
          class="link"
          onclick={() => {
            goToPart(id);
          }}
        >
          {title}
        </button>
      {/each}
    </nav>
    <div class="parts stack">
      <section class="card padded stack" aria-labelledby="service">
        <h2 id="service">Service</h2>
        {#if practice}
          <p class="muted">
            Readlift is using its own practice service. Leave practice mode to set up or change your real one.
          </p>
        {:else}
          <ServiceSettings
            saveLabel="Save"
            fault={workspace.navigation.addressFault}
            bind:typed={workspace.forms.service}
          />
        {/if}
      </section>
      <section class="card padded stack" aria-labelledby="background">
        <h2 id="background">In the background</h2>
        <BackgroundSettings />
      </section>
      {#if !practice}<LabFolderSettings /><AlertSettings />{/if}
      <PresetSettings />
      <PrivacySettings />
      {#if !practice}<section class="card padded stack" aria-labelledby="network">
          <h2 id="network">Network</h2>
          <NetworkSettings />
        </section>
        <section class="card padded stack" aria-labelledby="advanced">
          <h2 id="advanced">Advanced</h2>
          <AdvancedSettings />
        </section>{/if}
      <Diagnostics />
      <section class="card padded stack" aria-labelledby="practice">
        <h2 id="practice">Practice</h2>
        <p class="muted">
          A service on this computer, for learning and training. Its drafts, runs and analyses are kept apart
          from your real ones. Real watched folders and uploads carry on while you practise.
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

<style>
  .layout {
    display: grid;
    grid-template-columns: minmax(0, 760px) max-content;
    align-items: start;
    gap: 12px 24px;
  }
  nav {
    position: sticky;
    top: 14px;
    display: flex;
    flex-direction: column;
    order: 1;
  }
  nav button {
    padding: 4px 0;
  }
  .parts > :global(section) {
    scroll-margin-top: 14px;
  }
  @media (width < 900px) {
    .layout {
      grid-template-columns: minmax(0, 1fr);
    }
    nav {
      position: static;
      flex-flow: row wrap;
      column-gap: 16px;
      order: 0;
    }
  }
</style>
