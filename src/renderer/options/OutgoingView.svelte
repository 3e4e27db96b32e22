<!-- What leaves this computer, for a draft or a watched folder. -->
<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import X from '@lucide/svelte/icons/x';
  import { untrack } from 'svelte';
  import type { OutgoingSubject } from '../../shared/ipc/outgoing';
  import {
    OUTGOING_TITLE,
    outgoingFacts,
    outgoingSections,
    protectionFacts,
    type OutgoingReport,
  } from '../../shared/outgoing';
  import { call } from '../bridge';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import Loaded from '../components/Loaded.svelte';
  import { modal } from '../components/modal';
  import TaskError from '../components/TaskError.svelte';
  import Rows from '../records/Rows.svelte';
  import { Query } from '../stores/query.svelte';
  import { Task } from '../stores/task.svelte';

  const { subject, onclose }: { subject: OutgoingSubject; onclose: () => void } = $props();
  // A folder's run would be read again at every new file, so it is shown as it was on opening.
  const query = new Query(() => call('outgoing:view', subject), {
    topics: untrack(() => (subject.of === 'draft' ? ['drafts'] : [])),
  });
  const task = new Task();
  let savedAs = $state<string | null>(null);
  const save = () => task.run(async () => (savedAs = await call('outgoing:save', subject)));
</script>

{#snippet facts(all: [string, string][])}
  <dl class="card padded facts">
    {#each all as [label, value] (label)}<dt>{label}</dt>
      <dd class="name">{value}</dd>{/each}
  </dl>
{/snippet}

<dialog {@attach modal} aria-label={OUTGOING_TITLE} {onclose}>
  <div class="stack">
    <form method="dialog" class="row">
      <h2 class="grow">{OUTGOING_TITLE}</h2>
      <Button icon={Download} disabled={task.busy} onclick={save}>Save PDF…</Button>
      <Button type="submit" variant="quiet" icon={X} aria-label="Close" />
    </form>
    <TaskError {task} />
    {#if savedAs}<p class="name" role="status">Saved as {savedAs}</p>{/if}
    <Loaded {query}>
      {#snippet children({ basis, warnings, rules, analyses }: OutgoingReport)}
        <p class="muted name">{basis}</p>
        {#each warnings as warning, at (at)}<Banner tone="warning" compact>{warning}</Banner>{/each}
        {#each analyses as analysis, at (at)}
          {#if analyses.length > 1}<h3 class="name">{analysis.localName}</h3>{/if}
          {@render facts(outgoingFacts(analysis))}
          {#each outgoingSections(analysis) as section (section.title)}
            <h3>{section.title}</h3>
            <div class="card small"><Rows {section} /></div>
          {/each}
        {:else}
          {@render facts(protectionFacts(rules))}
        {/each}
      {/snippet}
    </Loaded>
  </div>
</dialog>

<style>
  dialog {
    --control-height: 30px;
    width: 800px;
    font-size: 13.5px;
  }
</style>
