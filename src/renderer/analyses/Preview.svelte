<script lang="ts">
  import { withCode, type Codebook } from '../../shared/codebook';
  import type { Named } from '../../shared/jobs';
  import type { Preview } from '../../shared/preview';
  import type { JobResults } from '../../shared/service/responses';
  import { call } from '../bridge';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import Loaded from '../components/Loaded.svelte';
  import { modal } from '../components/modal';
  import { Query } from '../stores/query.svelte';
  import { jobName } from './job-names';

  type Props = { job: Named<JobResults>; codebook: Codebook; filename: string; onclose: () => void };
  const { job, codebook, filename, onclose }: Props = $props();

  const heading = $props.id();
  const preview = new Query(() => call('jobs:preview', { id: job.id, filename }));
  let dialog = $state<HTMLDialogElement>();
  let isBroken = $state(false);

  const isLarge = $derived(preview.value && preview.value.kind !== 'opened');

  const named = (text: string) => codebook.putBack(text, ({ name, code }) => withCode(name, code));

  $effect(() => {
    // The file opened in its own window, and this dialog is needed only to warn that its scripts do not run.
    if (preview.value?.kind === 'opened' && !preview.value.hasScripts) dialog?.close();
  });
</script>

<dialog bind:this={dialog} {@attach modal} class={{ large: isLarge }} aria-labelledby={heading} {onclose}>
  <div class="stack">
    <header class="row">
      <div class="grow name">
        <h2 id={heading}>{codebook.beside(filename)}</h2>
        <p class="muted small">{jobName(job)}</p>
      </div>
      <Button onclick={() => dialog?.close()}>Close</Button>
    </header>
    {#if job.job_status === 'marked_in_error'}
      <Banner tone="error" compact>This analysis was withdrawn. Do not rely on its results.</Banner>
    {/if}
    <Loaded query={preview}>
      {#snippet children(shown: Preview | null)}
        {#if shown?.kind === 'opened'}
          <Banner tone="info">
            This opened in a window of its own, where its scripts do not run. If parts are missing, use “Open
            results in browser”.
          </Banner>
        {:else if isBroken}
          <Banner tone="error">This image cannot be read. Download it instead.</Banner>
        {:else if shown}
          {#if 'isCut' in shown && shown.isCut}
            <Banner tone="info" compact>
              Only the first part is shown. Download the file for all of it.
            </Banner>
          {/if}
          <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
          <div class="card pane" role="group" aria-label="Contents" tabindex="0">
            {#if shown.kind === 'table'}
              <table aria-labelledby={heading}>
                <thead>
                  <tr>
                    {#each shown.rows[0] ?? [] as cell, index (index)}<th>{named(cell)}</th>{/each}
                  </tr>
                </thead>
                <tbody>
                  {#each shown.rows.slice(1) as row, line (line)}
                    <tr>
                      {#each row as cell, index (index)}<td>{named(cell)}</td>{/each}
                    </tr>
                  {/each}
                </tbody>
              </table>
            {:else if shown.kind === 'text'}
              {#if shown.text}<pre>{named(shown.text)}</pre>{:else}<p class="padded muted">
                  This file is empty.
                </p>{/if}
            {:else}
              <img src={shown.dataUrl} alt={filename} onerror={() => (isBroken = true)} />
            {/if}
          </div>
        {/if}
      {/snippet}
    </Loaded>
  </div>
</dialog>

<style>
  .large {
    width: 1000px;
  }
  .stack {
    max-height: calc(100vh - 100px);
  }
  .pane {
    min-height: 60px;
    overflow: auto;
  }
  table {
    white-space: nowrap;
  }
  th {
    position: sticky;
    top: 0;
    background: var(--surface);
  }
  pre {
    margin: 0;
    padding: 14px;
    font-size: var(--small);
  }
  img {
    display: block;
    max-width: 100%;
    margin: auto;
    background: #fff;
  }
</style>
