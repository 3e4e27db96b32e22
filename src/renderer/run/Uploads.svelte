<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import { formatBytes } from '../../shared/format';
  import type { Reply } from '../../shared/ipc';
  import { call } from '../bridge';
  import Badge from '../components/Badge.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Pager from '../components/Pager.svelte';
  import ProgressBar from '../components/ProgressBar.svelte';
  import { Query } from '../stores/query.svelte';

  const LIMIT = 25;

  const { id, name }: { id: string; name: string } = $props();
  let offset = $state(0);
  const uploads = new Query(() => call('queue:uploads', { id, page: { offset, limit: LIMIT } }), {
    topics: ['queue'],
    key: () => offset,
  });
</script>

<div class="uploads scroll-x">
  <Loaded query={uploads}>
    {#snippet children(page: Reply<'queue:uploads'>)}
      <table class="small" aria-label="Files of {name}">
        <thead>
          <tr><th>File</th><th>Sample</th><th class="figure">Size</th><th class="state">Upload</th></tr>
        </thead>
        <tbody>
          {#each page.items as upload (upload.id)}
            <tr>
              <th scope="row" class="name" title={upload.paths.join('\n')}>{upload.remoteName}</th>
              <td class="name">{upload.sample}</td>
              <td class="figure">{formatBytes(upload.bytes)}</td>
              <td>
                {#if upload.state === 'stored'}
                  <Badge
                    tone="success"
                    icon={Check}
                    label={upload.verified ? 'Stored and verified' : 'Stored'}
                  />
                {:else if upload.state === 'emptied'}
                  <span class="muted">Not sent: all host reads</span>
                {:else if upload.state === 'sending' || upload.bytesSent > 0}
                  <ProgressBar
                    label="Upload of {upload.remoteName}"
                    done={upload.bytesSent}
                    total={upload.bytes}
                  />
                {:else}
                  <span class="muted">Not started</span>
                {/if}
              </td>
            </tr>
          {/each}
        </tbody>
      </table>
      <Pager label="files" bind:offset limit={LIMIT} extent={page} />
    {/snippet}
  </Loaded>
</div>

<style>
  .uploads {
    padding-left: 32px;
    border-top: 1px solid var(--line);
  }
  .state {
    width: 190px;
  }
</style>
