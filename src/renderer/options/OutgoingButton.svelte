<script lang="ts">
  import Eye from '@lucide/svelte/icons/eye';
  import type { OutgoingSubject } from '../../shared/ipc/outgoing';
  import { OUTGOING_TITLE } from '../../shared/outgoing';
  import Button from '../components/Button.svelte';
  import OutgoingView from './OutgoingView.svelte';

  const { of, id, variant }: OutgoingSubject & { variant?: 'quiet' } = $props();
  let isOpen = $state(false);
</script>

<Button {variant} icon={Eye} onclick={() => (isOpen = true)}>{OUTGOING_TITLE}</Button>
{#if isOpen}<OutgoingView subject={{ of, id }} onclose={() => (isOpen = false)} />{/if}
