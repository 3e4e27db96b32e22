<script lang="ts">
  import type { DraftView } from '../../shared/draft-view';
  import { formatCount } from '../../shared/format';
  import { FAILED_QC } from '../../shared/limits';
  import { INCOMPLETE_RUN } from '../../shared/problem';
  import Banner from '../components/Banner.svelte';
  import Button from '../components/Button.svelte';
  import { withShortPaths } from '../wording';
  import type { DraftEditor } from './draft-editor';

  const { draft, editor }: { draft: DraftView; editor: DraftEditor } = $props();
  let unfolded = $state(false);

  // Errors that concern no file are shown beside Submit, and the limits have a line of their own.
  const problems = $derived(
    draft.problems.filter(
      ({ severity, code, path }) => code !== FAILED_QC && (severity !== 'error' || path !== null),
    ),
  );
</script>

{#if problems.length > 0}
  <div class="problems small">
    <ul aria-label="Problems">
      {#each unfolded ? problems : problems.slice(0, 1) as { severity, code, message, path }, index (index)}
        <li title={path}>
          <Banner tone={severity} compact>
            {withShortPaths(message, path)}
            {#if path !== null && draft.sheets.includes(path)}
              <Button variant="quiet" onclick={() => editor.apply({ type: 'dismiss-sheet', path })}>
                {severity === 'error' ? 'Dismiss this sheet' : 'Dismiss the sheet’s warnings'}
              </Button>
            {:else if code === INCOMPLETE_RUN}
              <Button variant="quiet" onclick={() => editor.apply({ type: 'allow-incomplete' })}>
                Send it as it is
              </Button>
            {/if}
          </Banner>
        </li>
      {/each}
    </ul>
    {#if problems.length > 1}
      <Button variant="quiet" aria-expanded={unfolded} onclick={() => (unfolded = !unfolded)}>
        {unfolded ? 'Show fewer' : `Show all ${formatCount(problems.length)}`}
      </Button>
    {/if}
  </div>
{/if}

<style>
  .problems {
    --control-height: 26px;
    display: flex;
    flex: none;
    align-items: start;
    gap: 4px;
    padding: 6px 8px 0;
  }
  ul {
    --control-height: 0px;
    display: grid;
    flex: 1;
    gap: 4px;
    max-height: 160px;
    overflow-y: auto;
  }
  ul :global(button) {
    padding-block: 0;
  }
</style>
