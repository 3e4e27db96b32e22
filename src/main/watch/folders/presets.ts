/** A folder keeps its preset's name and its own options. They are put together whenever it is used. */
import { keyOfPreset, overPreset, type Preset } from '../../../shared/presets';
import type { FolderConfig } from '../../../shared/watch';
import type { Presets } from '../../presets/presets';
import type { Ledger } from '../../ledger/ledger';
import { isFromPolicy } from './policy';
import { FolderStore, isInUse, type Folder } from './store';

export class FolderPresets {
  private readonly lastSeen = new Map<string, Preset>();

  constructor(private readonly presets: Presets) {}

  inForce(config: FolderConfig): FolderConfig {
    if (config.preset === null) return config;
    // A preset that only a running `watch` names can be deleted under it; it carries on as it was.
    const name = config.preset;
    const preset = this.presets.find(name) ?? this.lastSeen.get(name) ?? this.presets.get(name);
    this.lastSeen.set(name, preset);
    return { ...config, ...overPreset(preset, config) };
  }
}

function usersOf(ledger: Ledger, name: string): Folder[] {
  return new FolderStore(ledger)
    .all()
    .filter(({ config }) => config.preset !== null && keyOfPreset(config.preset) === keyOfPreset(name))
    .filter(isInUse);
}

export function foldersUsing(ledger: Ledger, name: string): string[] {
  return usersOf(ledger, name).map(({ path }) => path);
}

/** When the policy drops a preset that a person's own folder uses, it is saved as the person's preset. */
export function keepUsedPresets(ledger: Ledger, presets: Presets, before: Preset[]): void {
  for (const preset of before) {
    const isUsed = usersOf(ledger, preset.name).some((folder) => !isFromPolicy(folder));
    if (isUsed && !presets.find(preset.name)) presets.save(preset, { replace: false });
  }
}
