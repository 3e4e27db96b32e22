/** No post begins in a release that is too old, or that is being replaced. */
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { TOO_OLD } from '../../shared/settings';
import { json } from '../ledger/columns';
import { SETTING_EVENTS } from '../ledger/events/settings';
import { VERSION } from '../settings/release';
import { Failure } from '../support/errors';
import type { Tools } from './ports';

const BEING_UPDATED = 'being-updated';
/** The installer outlives the app that starts it, so other processes of this release wait out its time. */
const INSTALLER_MS = 10 * 60_000;
const THIS_PROCESS = randomUUID();

/** Null for an update that was abandoned. */
const agreement = z
  .object({ data: json(SETTING_EVENTS['update-agreed']) })
  .nullable()
  .catch(null);

export function awaitsUpdate(code: string): boolean {
  return code === TOO_OLD || code === BEING_UPDATED;
}

/** Asked before each step, and in the transaction of the post. */
export function confirmRelease(tools: Tools): void {
  const failure = tools.settings.policy.failure();
  if (failure?.code === TOO_OLD) throw failure;
  if (isBeingUpdated(tools))
    throw new Failure(
      BEING_UPDATED,
      'An update is being installed. This goes on in the new version, or within ten minutes if there is none.',
    );
}

/** The name of a submission that may or may not have a job. */
export function postInDoubt({ store }: Tools): string | null {
  return store.open().find(({ status }) => status.unsettled)?.name ?? null;
}

/**
 * Marks an update as agreed, unless a post is in doubt. It is one transaction, so no post can begin between the check
 * and the mark.
 */
export function stopPostsForUpdate(tools: Tools, to: string): boolean {
  const { ledger, transfer } = tools;
  return ledger.durably(() => {
    if (postInDoubt(tools) !== null) return false;
    const data = { from: VERSION, to, process: THIS_PROCESS, at: transfer.clock.now() };
    ledger.record({ type: 'update-agreed', data });
    return true;
  });
}

export function abandonUpdate({ ledger }: Tools, message: string): void {
  ledger.record({ type: 'update-abandoned', data: { message } });
}

function isBeingUpdated({ ledger, transfer }: Tools): boolean {
  const agreed = ledger.get(
    agreement,
    `SELECT data FROM events WHERE type IN ('update-agreed', 'update-abandoned') AND json_valid(data)
     ORDER BY seq DESC LIMIT 1`,
  )?.data;
  if (agreed?.from !== VERSION) return false;
  return agreed.process === THIS_PROCESS || Math.abs(transfer.clock.now() - agreed.at) < INSTALLER_MS;
}
