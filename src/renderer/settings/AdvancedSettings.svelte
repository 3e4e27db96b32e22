<script lang="ts">
  import { flatSettings, serviceProfile, type SettingsView } from '../../shared/settings';
  import { call } from '../bridge';
  import Loaded from '../components/Loaded.svelte';
  import { Query } from '../stores/query.svelte';
  import { readNumber } from '../typed-number';
  import { lockOf } from './locks';
  import SettingField from './SettingField.svelte';

  const asText = (typed: string) => typed;
  const orNone = (typed: string) => typed || null;
  const FIELDS = [
    {
      key: 'stallSeconds',
      label: 'Stall time (seconds)',
      hint: 'A transfer that is silent this long is tried again.',
      read: readNumber,
    },
    {
      key: 'settleSeconds',
      label: 'Settle time (seconds)',
      hint: 'How long to look for an analysis when the service’s answer was lost.',
      read: readNumber,
    },
    { key: 'storageRegion', label: 'Storage region', hint: 'Empty leaves it to the service.', read: orNone },
    { key: 'cloudRegion', label: 'Cloud region', hint: 'Empty leaves it to the service.', read: orNone },
    {
      key: 'metadataSampleKey',
      label: 'Metadata key for the sample',
      hint: 'Change it only if your service says so.',
      read: asText,
    },
    {
      key: 'metadataControlKey',
      label: 'Metadata key for controls',
      hint: 'Change it only if your service says so.',
      read: asText,
    },
    {
      key: 'signInDays',
      label: 'Days a sign-in lasts',
      hint: 'Readlift warns five days before the end.',
      read: readNumber,
    },
  ] as const;

  const settings = new Query(() => call('settings:view'), { topics: ['settings'] });

  async function save({ key, label, read }: (typeof FIELDS)[number], typed: string) {
    const { data, error } = flatSettings.shape[key].safeParse(read(typed));
    if (error) throw new Error(`${label} ${error.issues[0]?.message ?? 'is not valid'}.`);
    const change = { [key]: data };
    settings.set(await call('settings:save', key in serviceProfile.shape ? { service: change } : change));
  }
</script>

<Loaded query={settings}>
  {#snippet children(view: SettingsView)}
    {const values = $derived({ ...view.values, ...view.values.service })}
    <div class="fields">
      {#each FIELDS as field (field.key)}
        <SettingField
          label={field.label}
          hint={field.hint}
          value={String(values[field.key] ?? '')}
          lockedBy={lockOf(view, field.key)}
          save={(typed: string) => save(field, typed)}
        />
      {/each}
    </div>
  {/snippet}
</Loaded>

<style>
  .fields {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(200px, 100%), 1fr));
    gap: 12px;
  }
</style>
