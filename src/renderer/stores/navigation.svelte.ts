import type { ScreenId } from '../../shared/screens';
import type { AddressFault } from '../../shared/settings';

/** A run, by whatever is known of it. `runId` is a watched run's. */
export type RunTarget = { key: string } | { submissionId: string } | { jobId: string } | { runId: number };

/** Which screen is open, and on what. */
export class Navigation {
  screen = $state<ScreenId>('new-analysis');
  draftId = $state<string | null>(null);
  jobId = $state<string | null>(null);
  receiptId = $state<string | null>(null);
  run = $state.raw<RunTarget | null>(null);
  addressFault = $state.raw<AddressFault | null>(null);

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
