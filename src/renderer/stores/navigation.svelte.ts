import type { RunMention } from '../../shared/ipc/overview';
import type { ScreenId } from '../../shared/screens';
import type { AddressFault } from '../../shared/settings';

/** A run, by whatever is known of it. `runId` is a watched run's. */
export type RunTarget = { key: string } | RunMention;

/** Which screen is open, and on what. */
export class Navigation {
  /** Null at start-up, until `firstScreen` has chosen one. */
  screen = $state<ScreenId | null>(null);
  draftId = $state<string | null>(null);
  jobId = $state<string | null>(null);
  receiptId = $state<string | null>(null);
  run = $state.raw<RunTarget | null>(null);
  addressFault = $state.raw<AddressFault | null>(null);
  /** Kept here, so that the way back from a run leads to the same page of runs. */
  runsOffset = $state(0);

  open(screen: ScreenId): void {
    this.screen = screen;
    this.jobId = null;
    this.receiptId = null;
    this.run = null;
    this.addressFault = null;
  }

  openRun(target: RunTarget): void {
    this.open('today');
    this.run = target;
  }

  openAddress(fault: AddressFault): void {
    this.open('settings');
    this.addressFault = fault;
  }

  openDraft(id: string): void {
    this.open('new-analysis');
    this.draftId = id;
  }

  openJob(id: string): void {
    this.open('analyses');
    this.jobId = id;
  }

  openReceipt(submissionId: string): void {
    this.open('records');
    this.receiptId = submissionId;
  }
}
