import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { hostIndexView, isSameIndexName, type HostIndexView } from '../../../shared/host-indexes';
import { Emitter } from '../../support/emitter';
import { readCatalogue, tableIn } from './catalogue';

/** The host indexes in the data folder. Every answer is read afresh, since any process may change them. */
export class HostIndexes {
  readonly changed = new Emitter();
  private readonly folder: string;

  constructor(home: string) {
    this.folder = join(home, 'host-indexes');
  }

  list(): HostIndexView[] {
    return readCatalogue(this.folder).map((entry) => hostIndexView.parse(entry));
  }

  /** Case does not matter. */
  find(name: string): HostIndexView | null {
    return this.list().find((index) => isSameIndexName(index.name, name)) ?? null;
  }

  /** Null once the index is gone: work that needs it must wait, and never go without. */
  tablePath(sha256: string): string | null {
    const path = tableIn(this.folder, sha256);
    return existsSync(path) ? path : null;
  }
}
