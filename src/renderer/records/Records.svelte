<script lang="ts">
  import { NO_BACKUP } from '../../shared/receipt';
  import Screen from '../components/Screen.svelte';
  import Tabs from '../components/Tabs.svelte';
  import { getWorkspace } from '../stores/workspace';
  import Audit from './Audit.svelte';
  import History from './History.svelte';
  import MonthReport from './MonthReport.svelte';
  import ReceiptList from './ReceiptList.svelte';
  import ReceiptView from './ReceiptView.svelte';

  const TABS = [
    { id: 'receipts', label: 'Receipts' },
    { id: 'history', label: 'History' },
    { id: 'report', label: 'Monthly report' },
    { id: 'audit', label: 'Audit log' },
  ];

  const { navigation } = getWorkspace();
  let tab = $state('receipts');
  let text = $state('');
  let view = $state({ from: '', to: '', offset: 0 });
  const open = (id: string) => {
    navigation.openReceipt(id);
  };
</script>

{#if navigation.receiptId}
  <ReceiptView
    id={navigation.receiptId}
    close={() => {
      navigation.open('records');
    }}
  />
{:else}
  <Screen title="Records">
    <Tabs label="Records" tabs={TABS} bind:open={tab} />
    {#if tab === 'audit'}
      <Audit />
    {:else if tab === 'report'}
      <MonthReport />
    {:else}
      <p class="muted">{NO_BACKUP}</p>
      {#if tab === 'receipts'}<ReceiptList bind:view {open} />{:else}<History bind:text {open} />{/if}
    {/if}
  </Screen>
{/if}
