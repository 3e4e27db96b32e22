<script lang="ts">
  import Lock from '@lucide/svelte/icons/lock';
  import Checkbox from './Checkbox.svelte';

  type Props = {
    label: string;
    hint: string;
    /** Who or what locked it. */
    lockedBy?: string | undefined;
    checked: boolean;
    save: (checked: boolean) => Promise<void>;
  };
  const { label, hint, lockedBy, checked, save }: Props = $props();

  const id = $props.id();
</script>

<div class="field">
  <Checkbox {id} aria-describedby="{id}-hint" disabled={Boolean(lockedBy)} {checked} {save} />
  <label for={id}>{label}</label>
  <p id="{id}-hint" class="muted small">
    {#if lockedBy}<Lock size={11} aria-hidden="true" /> Locked by {lockedBy}{:else}{hint}{/if}
  </p>
</div>

<style>
  .field {
    display: grid;
    grid-template-columns: auto 1fr;
    align-items: center;
    gap: 0 8px;
  }
  p {
    grid-column: 2;
  }
</style>
