import { formatCount, formatDuration } from '../../../shared/format';
import { signInWanted } from '../folders/owner';
import type { Folder } from '../folders/store';
import type { RunStatus } from './status';

const NOT_BEFORE = 'Nothing is uploaded before that.';

export const UPLOADED_AND_WAITING = 'It has finished. Review it if you wish, and approve it to submit it.';

/** Why a run's submission was cancelled, for the audit log. */
export const CANCEL_CAUSES = {
  moved: 'Its run was moved to another watched folder.',
  regrouped: 'Its samples moved to other analyses.',
  dismissed: 'Its run was dismissed.',
  failed: 'Every specimen of its run failed the limits.',
  claimed: 'Another workstation has taken its run over.',
  unneeded: 'Its run is not sent from this folder.',
};

const there = ({ workstation }: { workstation?: string | undefined }): string =>
  workstation === undefined ? '' : ` on the workstation ${workstation}`;

/** What a run waits for or needs, or how it ended. */
export function describe(status: RunStatus, folder: Pick<Folder, 'config' | 'owner'>): string {
  if (status.format1Words !== undefined) return status.format1Words;
  const { batchSeconds, abandonedSeconds, sheetsDir } = folder.config;
  switch (status.code) {
    case 'new':
      return 'Looking at its files.';
    case 'quiet':
      return 'Waiting for its files to stop changing.';
    case 'batch':
      return `Nothing marks the end of these reads, so they go once they have been unchanged for ${formatDuration(batchSeconds)}.`;
    case 'marker':
    case 'problem':
      return status.cause;
    case 'promised-files':
      return `${status.cause} It goes by itself once its files are all there as the instrument wrote them.`;
    case 'expected-files':
      return `Waiting a little in case more is on its way. ${status.cause}`;
    case 'not-whole':
      return `Waiting for its files to be whole. ${status.cause}`;
    case 'network':
      return `Waiting for the service. ${status.cause}`;
    case 'signed-out':
      return signInWanted(folder);
    case 'other-folder':
      return 'Another watched folder is to send it.';
    case 'needs-sheet':
      if (status.stillChanging !== null) return `Waiting for ${status.stillChanging} to stop changing.`;
      if (sheetsDir === null) return `Waiting for its sample sheet to be attached. ${NOT_BEFORE}`;
      return `Waiting for its sample sheet in ${sheetsDir}, with the run’s name or flow cell in its file name. ${NOT_BEFORE}${status.passedOver === null ? '' : ` ${status.passedOver} If it is this run’s, attach it.`}`;
    case 'stalled':
      if (status.why === 'failed') return status.cause;
      return status.why === 'damaged'
        ? `${status.cause} It goes by itself once that is put right.`
        : `Nothing has been written for over ${formatDuration(abandonedSeconds)}. ${status.cause} If the run was stopped, submit what is there.`;
    case 'unreadable':
      return `Part of it cannot be read because ${status.cause}. It goes on by itself once it can be.`;
    case 'sheet-mismatch':
      return `${status.cause} It has not been submitted. Correct the sheet, or approve the run as it is.`;
    case 'mixed-reads':
      return `${status.cause} It has not been submitted. Put that right, or approve the run as it is.`;
    case 'needs-control':
      return `“${status.analysis}” has no negative control with reads, and this folder requires one. Attach a sheet that names it, or approve the run without one.`;
    case 'needs-approval':
      return 'It has finished. Approve it to upload and submit it.';
    case 'nothing-to-send':
      return 'It has finished, but holds no reads that can be sent. Review it to see what was left out.';
    case 'gone':
      return 'Its folder is no longer there, so it has not been submitted. It carries on if the run turns up again in a watched folder, under any name.';
    case 'copy':
      return `It is a copy of ${status.of}.`;
    case 'late-files':
      return `Reads have appeared in it that were not sent (${status.firstName}${status.count > 1 ? ` and ${formatCount(status.count - 1)} more` : ''}): late files, or a new analysis of the run. Review them to send them.`;
    case 'already-sent':
      return `Its reads were already sent as “${status.name}”.`;
    case 'partly-sent':
      return status.fromRun === null
        ? `Some of its reads were already sent as “${status.name}”, so Readlift does not send it by itself. Review it to send the rest.`
        : `Its reads come from the run ${status.name} in ${status.fromRun}, so Readlift does not send them a second time by itself. Review it to send them.`;
    case 'queued':
      return 'It finished, and went to the queue.';
    case 'queued-as-it-was':
      return 'What was there went to the queue, without waiting for the run to finish.';
    case 'nothing-chosen':
      return `No sample of it is sent from here. ${status.cause}`;
    case 'nothing-new':
      return 'These files hold no new reads.';
    case 'cancelled':
      return `Its submission was cancelled${there(status)}.`;
    case 'dismissed':
      return `It was dismissed${there(status)}, and is not sent by itself.`;
    case 'lab-folder':
      return `Waiting for the lab folder. ${status.cause}`;
    case 'claim-unreadable':
      return `Readlift cannot tell which workstation has this run, because ${status.cause}. Update Readlift if it is older than the others. Otherwise, if no workstation is sending the run, have that file removed.`;
    case 'with-other':
      return `It is with the workstation ${status.workstation}. This one takes over if that one falls silent.`;
    case 'taken-over':
      return `This workstation has taken it over from ${status.workstation}, which fell silent or could not go on with it.`;
    case 'cannot-follow':
      return `This workstation took it over from ${status.workstation}, and cannot send it as that one would have. ${status.cause} Nothing is sent until you approve it here.`;
    case 'sent-by-other':
      return `It was sent by the workstation ${status.workstation}.`;
    case 'differs-from-other':
      return `The workstation ${status.workstation} has dealt with this run, but the reads here are not the same as those that it had. Review them to send them.`;
    case 'old':
      return 'It finished before this folder was added, so it was not sent.';
  }
}
