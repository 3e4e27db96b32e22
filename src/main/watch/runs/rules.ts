/** The rules in force for a run, read afresh from the ledger each time that they are asked for. */
import { createHash } from 'node:crypto';
import type { LockedOptions } from '../../../shared/locked-options';
import type { Edit } from '../../../shared/inputs';
import type { FolderConfig } from '../../../shared/watch';
import type { Drafts } from '../../intake/drafts/drafts';
import type { Ledger } from '../../ledger/ledger';
import type { Settings } from '../../settings/settings';
import { Failure } from '../../support/errors';
import type { FolderPresets } from '../folders/presets';
import { oldBefore, type Folder, type FolderStore } from '../folders/store';
import { following } from './claims/follow';
import type { RunRules } from './observation';
import type { WatchedRun } from './run';
import type { WithheldRuns } from './withheld';

/** `edits` is by the run's part. */
export type InForce = RunRules & {
  folder: Folder;
  edits: Record<string, Edit[]>;
  locked?: LockedOptions | undefined;
};

type Tools = {
  ledger: Ledger;
  settings: Settings;
  drafts: Drafts;
  folders: FolderStore;
  configs: FolderPresets;
  withheld: WithheldRuns;
};

export class RulesInForce {
  /** The flags of `readlift watch`, which hold in this process only. */
  layOver: (folder: Folder) => FolderConfig = ({ config }) => config;
  /** An open draft is stored with all its files, which is too much to parse before each upload. */
  private readonly knownEdits = new Map<string, Edit[]>();
  private ledgerVersion = 0;

  constructor(private readonly tools: Tools) {
    tools.drafts.changed.on(() => {
      this.knownEdits.clear();
    });
  }

  /** The folder with its preset and this process's flags applied. */
  folder(saved: Folder): Folder {
    return { ...saved, config: this.tools.configs.inForce(this.layOver(saved)) };
  }

  /** The folder with this process's flags but not its preset, which may have been deleted since a command named it. */
  shown(folderId: string): Folder {
    const saved = this.saved(folderId);
    return { ...saved, config: this.layOver(saved) };
  }

  of(run: WatchedRun, saved = this.saved(run.folderId)): InForce {
    const { inherited } = run.requests;
    const own = this.folder(saved);
    const folder = { ...own, config: following(own.config, inherited) };
    const edits = Object.entries(run.requests.drafts)
      .map(([part, id]) => [part, this.editsOf(id)] as const)
      .filter(([, own]) => own.length > 0);
    const wasWithheld = this.tools.withheld.has(saved.service, run);
    const locked = this.tools.settings.policy.current.options;
    const stampOf = (config: FolderConfig): string => {
      const { options, join = false, mode, filters, requireSheet, sheetsDir, requireControl } = config;
      const rules = [options, join, mode, filters, requireSheet, sheetsDir, requireControl, wasWithheld];
      const sheet = run.requests.sheet ?? inherited?.sheet?.fingerprint ?? null;
      const text = JSON.stringify([rules, sheet, edits, ...(locked ? [locked] : [])]);
      return createHash('sha256').update(text).digest('hex').slice(0, 16);
    };
    return {
      folder,
      locked,
      config: folder.config,
      oldBefore: oldBefore(folder),
      stamps: [
        stampOf(folder.config),
        stampOf(following(this.tools.configs.inForce(saved.config), inherited)),
      ],
      edits: Object.fromEntries(edits),
      isEdited: edits.length > 0,
      hasImportedSheet: edits.some(([, own]) => own.some(({ type }) => type === 'import-sheet')),
      wasWithheld,
    };
  }

  private saved(folderId: string): Folder {
    const saved = this.tools.folders.get(folderId);
    if (saved) return saved;
    throw new Failure('unknown-folder', 'The run’s folder is no longer watched.', 'input');
  }

  private editsOf(draftId: string): Edit[] {
    const { ledger, drafts } = this.tools;
    const version = ledger.foreignVersion();
    if (version !== this.ledgerVersion) this.knownEdits.clear();
    this.ledgerVersion = version;
    const edits = this.knownEdits.get(draftId) ?? drafts.editsOf(draftId) ?? [];
    this.knownEdits.set(draftId, edits);
    return edits;
  }
}
