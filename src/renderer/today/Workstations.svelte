<script lang="ts">
  import Activity from '@lucide/svelte/icons/activity';
  import CircleDashed from '@lucide/svelte/icons/circle-dashed';
  import MonitorOff from '@lucide/svelte/icons/monitor-off';
  import { heardInWords, WORKSTATION_STATE_LABELS, type WorkstationView } from '../../shared/lab';
  import { call } from '../bridge';
  import type { Status } from '../components/appearance';
  import Badge from '../components/Badge.svelte';
  import { Query } from '../stores/query.svelte';
  import { formatDayAndTime } from '../wording';

  const LOOKS: Record<WorkstationView['state'], Omit<Status, 'label'>> = {
    working: { tone: 'info', icon: Activity },
    silent: { tone: 'warning', icon: MonitorOff },
    unknown: { tone: 'neutral', icon: CircleDashed },
  };

  const workstations = new Query(() => call('lab:workstations'), { topics: ['overview'] });
</script>

{#if workstations.value?.length}
  <ul aria-label="Workstations">
    {#each workstations.value as view (view.id)}
      <li class="card">
        <div class="row">
          <strong class="name">{view.name}</strong>
          {#if !view.isMe}<Badge {...LOOKS[view.state]} label={WORKSTATION_STATE_LABELS[view.state]} />{/if}
        </div>
        <p class="muted small">{view.isMe ? 'This computer' : heardInWords(view, formatDayAndTime)}</p>
      </li>
    {/each}
  </ul>
{/if}

<style>
  ul {
    display: flex;
    flex-wrap: wrap;
    gap: 8px;
  }
  li {
    min-width: 0;
    padding: 6px 12px;
  }
</style>
