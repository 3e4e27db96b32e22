<script lang="ts">
  import type { Codebook } from '../../shared/codebook';
  import { formatBytes, plural } from '../../shared/format';
  import type { JobFile } from '../../shared/service/responses';
  import Code from '../components/Code.svelte';
  import Pager from '../components/Pager.svelte';

  const LIMIT = 50;

  type Props = { title: string; files: JobFile[]; codebook: Codebook; none: string };
  const { title, files, codebook, none }: Props = $props();

  let offset = $state(0);
  const items = $derived(files.slice(offset, offset + LIMIT));
</script>

<section class="card" aria-label={title}>
  <header class="row">
    <h2>{title}</h2>
    <span class="muted">{plural(files.length, 'file')}</span>
  </header>
  <ul class="file-rows">
    {#each items as file, index (index)}
      {const name = $derived(codebook.putBack(file.filename))}
      <li>
        <span class="grow name">{name} <Code code={name === file.filename ? null : file.filename} /></span>
        {#if typeof file.size === 'number'}<span class="figure muted">{formatBytes(file.size)}</span>{/if}
      </li>
    {:else}
      <li class="muted">{none}</li>
    {/each}
  </ul>
  <Pager label={title.toLowerCase()} bind:offset limit={LIMIT} extent={{ items, total: files.length }} />
</section>

<style>
  header {
    padding: 10px 14px;
  }
</style>
