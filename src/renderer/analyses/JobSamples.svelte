<script lang="ts">
  import type { Receipt } from '../../shared/receipt';
  import { call } from '../bridge';
  import Loaded from '../components/Loaded.svelte';
  import Samples from '../run/Samples.svelte';
  import { Query } from '../stores/query.svelte';

  const { submissionId }: { submissionId: string } = $props();
  const receipt = new Query(() => call('records:receipt', { id: submissionId }), {
    topics: ['jobs'],
    subject: () => submissionId,
  });
</script>

<section class="card" aria-label="Samples">
  <h2>Samples</h2>
  <Loaded query={receipt}>
    {#snippet children({ outcomes }: Receipt)}<Samples samples={outcomes} limit={10} />{/snippet}
  </Loaded>
</section>

<style>
  h2 {
    padding: 10px 14px 2px;
  }
</style>
