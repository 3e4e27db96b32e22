import { isUnwritable } from '../ledger/failures';
import type { NoticeStore } from './store';

/** How far a reader of the alerts has got. On a full disk it goes on in memory, and is saved when there is room. */
export class Cursor {
  private unsaved: number | null = null;

  constructor(
    private readonly store: NoticeStore,
    private readonly name: string,
  ) {}

  get(): number | null {
    if (this.unsaved !== null) this.set(this.unsaved);
    return this.unsaved ?? this.store.mark(this.name);
  }

  set(id: number): void {
    try {
      this.store.setMark(this.name, id);
      this.unsaved = null;
    } catch (error) {
      if (!isUnwritable(error)) throw error;
      this.unsaved = id;
    }
  }
}
