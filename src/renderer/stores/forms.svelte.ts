import type { LimitKey } from '../../shared/limits';
import type { ChosenOptions } from '../../shared/options';
import type { PresetView } from '../../shared/presets';
import type { ServiceConnection } from '../../shared/settings';
import { folderConfig, type FolderConfig, type FolderView } from '../../shared/watch';

/** For each limit, typed text that is not a valid value. */
export type RefusedLimits = Partial<Record<LimitKey, string>>;

/** What has been entered for a new folder or, given `saved`, for a change to one. */
export class FolderEntry {
  config: FolderConfig;
  includeExisting = $state(false);
  /** For each time setting, typed text that is not a valid time, and why. */
  refusedTimes = $state<Partial<Record<keyof FolderConfig, { text: string; message: string }>>>({});
  refusedLimits = $state.raw<RefusedLimits>({});

  constructor(
    readonly userId: string | undefined,
    readonly path: string,
    readonly saved?: FolderView,
  ) {
    this.config = $state(folderConfig.parse(saved?.config ?? {}));
  }
}

/** The same for a preset. */
export class PresetEntry {
  name: string;
  join: boolean;
  options: ChosenOptions;
  refusedLimits = $state.raw<RefusedLimits>({});

  constructor(readonly saved?: PresetView) {
    this.name = $state(saved?.name ?? '');
    this.join = $state(saved?.join ?? false);
    this.options = $state.raw(saved?.options ?? {});
  }
}

/** The forms that are open. They outlive their screens, so that a look elsewhere loses nothing. */
export class Forms {
  folder = $state.raw<FolderEntry | null>(null);
  preset = $state.raw<PresetEntry | null>(null);
  service = $state.raw<Partial<ServiceConnection>>({});
}
