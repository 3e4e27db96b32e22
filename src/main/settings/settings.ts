import { isDeepStrictEqual } from 'node:util';
import {
  CONNECTION_LABELS,
  serviceConnection,
  serviceProfile,
  type ServiceProfile,
  type SettingKey,
  type SettingsPatch,
  type SettingsValues,
  type SettingsView,
} from '../../shared/settings';
import { Emitter } from '../support/emitter';
import { Failure } from '../support/errors';
import { changesBetween, type SettingChange } from './changes';
import { checkLayer, flatten, policyLayers, resolveLayers, SETTING_KEYS, type Layer } from './layers';
import { lockedFailure, MachinePolicy } from './machine-policy';
import type { PolicyPlaces } from './policy-file';
import { SavedSettings, type Saved } from './saved-settings';
import type { OpenSettingsFile } from './settings-file';
import { readVariables, VARIABLES } from './variables';

export type Settings = {
  current(): SettingsValues;
  /** Throws `policy-broken`, or `not-configured` naming what is missing. */
  service(): ServiceProfile;
  view(): SettingsView;
  policy: MachinePolicy;
  /** A sentence for each flag or variable that a lock has beaten. */
  overruled(): string[];
  /** Throws what `save` would for a bad or locked value. */
  check(patch: SettingsPatch): void;
  save(patch: SettingsPatch): Promise<void>;
  /** Takes up what another process has saved, and a changed policy. */
  refresh(): Promise<void>;
  changed: Emitter;
};

export type SettingsOptions = {
  home: string;
  env: NodeJS.ProcessEnv;
  flags?: SettingsPatch;
  policyPlaces?: PolicyPlaces;
  openFile: OpenSettingsFile;
  /** Told of what this process saves, with no secret in it. */
  record?: (change: SettingChange) => void;
};

const LABELS: Partial<Record<string, string>> = {
  ...CONNECTION_LABELS,
  proxyUrl: 'The proxy address',
  proxyUser: 'The proxy user name',
  caFile: 'The CA certificate file',
  notifyCommand: 'The notification command',
  receiptsFolder: 'The receipts folder',
  labFolder: 'The lab folder',
  limitRate: 'The speed limit',
  limitTimetable: 'The timetable',
};

export async function openSettings(options: SettingsOptions): Promise<Settings> {
  const { home, env, flags, policyPlaces = { machine: [] }, openFile, record } = options;
  const given = { flag: layerOf(flags), variable: readVariables(env) };
  const policy = await MachinePolicy.open(policyPlaces);
  const file = new SavedSettings(home, openFile);
  const changed = new Emitter();
  const fileNotices = new Set<string>();
  let saved: Saved['contents'] = {};

  function viewOf({ contents, notice }: Saved): SettingsView {
    saved = contents;
    if (notice) fileNotices.add(notice);
    const { layer, faults } = checkLayer(contents);
    const ignored = faults.map(({ key, rule }) => `"${key}" in ${file.path} is ignored because it ${rule}.`);
    return {
      ...resolveLayers({ ...given, ...policyLayers(policy.current), saved: layer }),
      lockedOptions: policy.current.options ?? {},
      policyFile: policy.file,
      notices: [...fileNotices, ...ignored],
    };
  }

  /** The keys to which a layer gives another value than the policy has locked. */
  function againstLocks(layer: Layer): SettingKey[] {
    const { policy: locks = {} } = policyLayers(policy.current);
    return SETTING_KEYS.filter(
      (key) => key in layer && key in locks && !isDeepStrictEqual(layer[key], locks[key]),
    );
  }

  function checked(patch: SettingsPatch): Layer {
    const layer = layerOf(patch);
    const [refused] = againstLocks(layer);
    if (refused) throw lockedFailure('setting-locked', labelOf(refused));
    // A locked value is not the user's own, and must not outlive its lock.
    const open = SETTING_KEYS.filter((key) => key in layer && view.sources[key] !== 'policy');
    return Object.fromEntries(open.map((key) => [key, layer[key]]));
  }

  let view = viewOf(await file.load());
  policy.changed.on(() => {
    view = viewOf({ contents: saved, notice: null });
    changed.emit();
  });
  return {
    changed,
    policy,
    current: () => view.values,
    view: () => view,
    service() {
      const failure = policy.breakage();
      if (view.values.service && !failure) return view.values.service;
      throw failure ?? notConfigured(view);
    },
    overruled: () => [
      ...againstLocks(given.flag).map((key) => overruledNote(key, 'its option')),
      ...againstLocks(given.variable).map((key) => overruledNote(key, VARIABLES[key] ?? key)),
    ],
    check(patch) {
      checked(patch);
    },
    async refresh() {
      await policy.refresh();
      const before = view;
      const contents = await file.peek();
      // A save of our own may have overtaken this read.
      if (!contents || view !== before) return;
      const found = viewOf({ contents, notice: null });
      if (JSON.stringify(found) === JSON.stringify(view)) return;
      view = found;
      changed.emit();
    },
    async save(patch) {
      const layer = checked(patch);
      const stays = ([key]: [string, unknown]) => patch.service !== null || !(key in serviceProfile.shape);
      let changes: SettingChange[] = [];
      view = viewOf(
        await file.update((before) => {
          const after = { ...Object.fromEntries(Object.entries(before).filter(stays)), ...layer };
          changes = changesBetween(before, after);
          return after;
        }),
      );
      try {
        for (const change of changes) record?.(change);
      } finally {
        changed.emit();
      }
    },
  };
}

function labelOf(key: SettingKey): string {
  return LABELS[key] ?? key;
}

function overruledNote(key: SettingKey, beaten: string): string {
  return `${labelOf(key)} is locked by your administrator, so ${beaten} is ignored.`;
}

function layerOf(patch: SettingsPatch = {}): Layer {
  const { layer, faults } = checkLayer(flatten(patch));
  if (faults.length === 0) return layer;
  const message = faults.map(({ key, rule }) => `${labelOf(key)} ${rule}.`).join(' ');
  throw new Failure('bad-setting', message, 'input');
}

function notConfigured({ connection }: SettingsView): Failure {
  const keys = serviceConnection.keyof().options;
  const missing = keys.filter((key) => connection[key] === undefined);
  const variables = new Intl.ListFormat('en-GB').format(missing.map((key) => VARIABLES[key] ?? key));
  const message =
    missing.length === keys.length
      ? `No service is set up. Enter its details in the Readlift app, or set ${variables}.`
      : `The service is only partly set up. Set ${variables} too, or enter the rest in the Readlift app.`;
  return new Failure('not-configured', message, 'input');
}
