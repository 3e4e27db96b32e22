<script lang="ts">
  import type { Args } from '../../shared/ipc';
  import { call } from '../bridge';
  import Button from '../components/Button.svelte';
  import FolderChoice from '../components/FolderChoice.svelte';
  import { confirmation, type Question } from '../stores/confirmation.svelte';
  import { Query } from '../stores/query.svelte';
  import { Task } from '../stores/task.svelte';
  import { lockOf } from './locks';

  const STOP: Question = {
    title: 'Stop using the lab folder?',
    message:
      'This computer will no longer know what the other workstations send. A run that two of them watch may be sent, and paid for, twice.',
    confirm: 'Stop using it',
    decline: 'Keep it',
  };
  const START_AGAIN: Question = {
    title: 'Use the folder as it is now?',
    message:
      'Do this only if it was emptied or replaced on purpose. If its share is just not connected, this computer would work apart from the others, and a run may be paid for twice.',
    confirm: 'Use it as it is',
    decline: 'Keep waiting',
  };

  const lab = new Query(() => call('lab:view'), { topics: ['settings', 'overview'] });
  const settings = new Query(() => call('settings:view'), { topics: ['settings'] });
  const task = new Task();

  async function change(action: Args<'lab:change'>['action'], question?: Question) {
    if (question && !(await confirmation.ask(question))) return;
    await task.run(() => call('lab:change', { action }));
  }
</script>

<section class="card padded stack" aria-labelledby="workstations">
  <h2 id="workstations">Several workstations</h2>
  <p class="muted">
    Choose the same folder, on a share, on each computer of your lab. A run is then sent once, another
    computer takes over when one stops, and History finds what any of them sent.
  </p>
  <FolderChoice
    label="Lab folder"
    blank="None: this computer works alone"
    hint={task.busy
      ? 'Trying the folder…'
      : 'It gets the sample names of all that this computer has sent, and the key for coded names. Only the lab should have access to it.'}
    path={lab.value?.path}
    error={(task.error && `Not changed. ${task.error}`) ?? lab.error ?? lab.value?.problem ?? undefined}
    lockedBy={settings.value && lockOf(settings.value, 'labFolder')}
    choose={{ label: 'Choose the lab folder', run: () => change('choose') }}
    clear={{ label: 'Stop using the lab folder', run: () => change('stop', STOP) }}
  />
  {#if lab.value?.isReplaced}
    <div>
      <Button onclick={() => change('start-again', START_AGAIN)}>Use the folder as it is now…</Button>
    </div>
  {/if}
</section>
