<!-- Makes the whole window a place to drop files on. -->
<script lang="ts">
  import FolderDown from '@lucide/svelte/icons/folder-down';
  import { getWorkspace } from '../stores/workspace';

  const workspace = getWorkspace();

  let isDragging = $state(false);

  const isTextIntoField = (event: DragEvent) => event.target instanceof HTMLInputElement && !hasFiles(event);
  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes('Files') ?? false;

  function ondragenter(event: DragEvent) {
    if (hasFiles(event)) isDragging = true;
    ondragover(event);
  }

  function ondragleave({ relatedTarget }: DragEvent) {
    if (!relatedTarget) isDragging = false;
  }

  function ondragover(event: DragEvent) {
    if (isTextIntoField(event)) return;
    event.preventDefault();
    if (event.dataTransfer) event.dataTransfer.dropEffect = 'copy';
  }

  function ondrop(event: DragEvent) {
    isDragging = false;
    if (isTextIntoField(event)) return;
    event.preventDefault();
    void workspace.intake.drop([...(event.dataTransfer?.files ?? [])], workspace.openDraftId);
  }
</script>

<svelte:window {ondragenter} {ondragleave} {ondragover} {ondrop} onpointerdown={() => (isDragging = false)} />

{#if isDragging}
  <div class="overlay">
    <FolderDown size={40} aria-hidden="true" />
    <p>Drop to start a new draft</p>
    {#if workspace.openDraftId}<p class="small">A sample sheet by itself goes into the open draft.</p>{/if}
    <p class="small">Nothing is sent until you press Submit.</p>
  </div>
{/if}

<style>
  .overlay {
    position: fixed;
    z-index: 10;
    inset: 8px;
    display: grid;
    place-content: center;
    justify-items: center;
    gap: 6px;
    border: 2px dashed var(--accent);
    border-radius: 12px;
    background: var(--accent-soft);
    color: var(--accent);
    font-size: 18px;
    font-weight: 600;
    opacity: 0.96;
  }
  /* The drop lands on the overlay itself: one on a part of the page that has just been redrawn would be lost. */
  .overlay :global(*) {
    pointer-events: none;
  }
</style>
