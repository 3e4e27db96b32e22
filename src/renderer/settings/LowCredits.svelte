<script lang="ts">
  import { flatSettings } from '../../shared/settings';
  import { call } from '../bridge';
  import { Query } from '../stores/query.svelte';
  import { readNumber } from '../typed-number';
  import { lockOf } from './locks';
  import SettingField from './SettingField.svelte';

  const settings = new Query(() => call('settings:view'), { topics: ['settings'] });

  async function save(typed: string) {
    const { data, error } = flatSettings.shape.lowCredits.safeParse(readNumber(typed));
    if (error) throw new Error(`The level ${error.issues[0]?.message ?? 'is not valid'}.`);
    settings.set(await call('settings:save', { lowCredits: data }));
  }
</script>

{#if settings.value}
  <SettingField
    label="Tell me when credits fall below"
    hint="Checked after each submission, and said once until they recover. 0 means never."
    value={String(settings.value.values.lowCredits)}
    lockedBy={lockOf(settings.value, 'lowCredits')}
    {save}
  />
{/if}
