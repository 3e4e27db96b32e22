<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Download from '@lucide/svelte/icons/download';
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import { SvelteMap, SvelteSet } from 'svelte/reactivity';
  import type { Codebook } from '../../shared/codebook';
  import { formatBytes, formatCount, plural } from '../../shared/format';
  import type { JobDetails } from '../../shared/jobs';
  import { previewFormat } from '../../shared/preview';
  import { hasEnded } from '../../shared/service/enums';
  import { call } from '../bridge';
  import Button from '../components/Button.svelte';
  import Code from '../components/Code.svelte';
  import Pager from '../components/Pager.svelte';
  import TaskError from '../components/TaskError.svelte';
  import { Task } from '../stores/task.svelte';
  import { getWorkspace } from '../stores/workspace';
  import { treeRows, type TreeRow } from './output-tree';
  import Preview from './Preview.svelte';

  const LIMIT = 100;
  /** With more files than this, folders start closed. */
  const FEW = 12;

  type Props = Pick<JobDetails, 'results' | 'saved'> & { codebook: Codebook };
  const { results: job, saved, codebook }: Props = $props();
  const { downloads } = getWorkspace();
  const task = new Task();
  const chosen = new SvelteSet<string>();
  const opened = new SvelteMap<string, boolean>();
  let search = $state('');
  let offset = $state(0);
  let previewed = $state<string | null>(null);

  const outputs = $derived(job.outputs ?? []);
  const wanted = $derived(search.trim().toLowerCase());
  const found = $derived(
    outputs.filter(({ filename }) => codebook.beside(filename).toLowerCase().includes(wanted)),
  );
  const isOpen = (folder: string) => opened.get(folder) ?? (wanted !== '' || outputs.length <= FEW);
  const rows = $derived(treeRows(found, isOpen, codebook));
  const items = $derived(rows.slice(offset, offset + LIMIT));
  const savedNames = $derived(new Set(saved.map(({ filename }) => filename)));
  const downloading = $derived(downloads.isRunning(job.id));

  const namesIn = ({ files }: TreeRow) => files.map(({ filename }) => filename);

  function choose(row: TreeRow, isChosen: boolean) {
    for (const name of namesIn(row)) {
      if (isChosen) chosen.add(name);
      else chosen.delete(name);
    }
  }
</script>

<section class="card" aria-label="Outputs">
  <header class="row">
    <h2>Outputs</h2>
    <span class="muted grow nowrap">
      {wanted ? `${formatCount(found.length)} of ` : ''}{plural(outputs.length, 'file')}
    </span>
    {#if chosen.size > 0}
      <Button icon={Download} disabled={downloading} onclick={() => downloads.start(job.id, [...chosen])}>
        Download {formatCount(chosen.size)} selected
      </Button>
    {/if}
    {#if outputs.length > 0}
      <div class="search">
        <input
          type="search"
          aria-label="Search the outputs"
          placeholder="Search the outputs"
          bind:value={search}
          oninput={() => {
            offset = 0;
            opened.clear();
          }}
        />
      </div>
    {/if}
  </header>
  <TaskError {task} />
  <ul class="file-rows">
    {#each items as row (`${String(row.isFolder)}${row.path}`)}
      {const { path, name, code } = $derived(row)}
      {const label = $derived(codebook.putBack(path))}
      {const count = $derived(namesIn(row).filter((filename) => chosen.has(filename)).length)}
      <li style:--depth={row.depth}>
        <input
          type="checkbox"
          aria-label="Select {label}"
          checked={count === row.files.length}
          indeterminate={count > 0 && count < row.files.length}
          onchange={(event) => {
            choose(row, event.currentTarget.checked);
          }}
        />
        <span class="grow name entry">
          {#if row.isFolder}
            {const Chevron = $derived(isOpen(path) ? ChevronDown : ChevronRight)}
            <button
              type="button"
              class="folder"
              aria-expanded={isOpen(path)}
              onclick={() => opened.set(path, !isOpen(path))}
            >
              <Chevron size={15} aria-hidden="true" />{name}
            </button>
          {:else if previewFormat(path)}
            <button
              type="button"
              class="link"
              aria-label="Preview {label}"
              onclick={() => (previewed = path)}
            >
              {name}
            </button>
          {:else}{name}{/if}
          <Code {code} />
          {#if row.isFolder}<span class="muted small">{plural(row.files.length, 'file')}</span>{/if}
        </span>
        {#if !row.isFolder && savedNames.has(path)}
          {#if job.job_status === 'marked_in_error'}<span class="flag small">
              Saved copy is withdrawn
            </span>{/if}
          <Button
            variant="quiet"
            icon={FolderOpen}
            aria-label="Show {label} in its folder"
            onclick={() => task.run(() => call('jobs:show-download', { id: job.id, filename: path }))}
          />
        {/if}
        <span class="figure muted size">{row.size === null ? '' : formatBytes(row.size)}</span>
        <Button
          variant="quiet"
          icon={Download}
          aria-label="Download {label}"
          disabled={downloading}
          onclick={() => downloads.start(job.id, namesIn(row))}
        />
      </li>
    {:else}
      <li class="muted">
        {#if outputs.length > 0}No output has that in its name.
        {:else if hasEnded(job.job_status)}The service gave no outputs.
        {:else}Outputs appear here when the analysis has finished.{/if}
      </li>
    {/each}
  </ul>
  <Pager label="outputs" bind:offset limit={LIMIT} extent={{ items, total: rows.length }} />
</section>

{#if previewed !== null}
  {#key previewed}<Preview {job} {codebook} filename={previewed} onclose={() => (previewed = null)} />{/key}
{/if}

<style>
  header {
    padding: 8px 14px;
  }
  .search {
    width: 220px;
  }
  .entry {
    display: flex;
    align-items: center;
    gap: 8px;
    padding-left: min(var(--depth) * 20px, 30%);
  }
  button {
    display: flex;
    align-items: center;
    gap: 4px;
    min-height: 24px;
  }
  .folder {
    font-weight: 600;
  }
  .size {
    min-width: 60px;
  }
  .flag {
    color: var(--error);
  }
</style>
