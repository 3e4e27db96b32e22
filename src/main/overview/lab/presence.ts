/** When each workstation was last heard from: the looks of this computer between which its heartbeat changed. */
import { z } from 'zod';
import type { WorkstationView } from '../../../shared/lab';
import type { Workstation } from '../../lab-folder/heartbeats';
import type { Ledger } from '../../ledger/ledger';

/** Several heartbeats and looks fit in it. */
const LATELY_MS = 60_000;
/** One that has been silent for so long is taken to be retired, and shows again when it is heard. */
const RETIRED_MS = 30 * 86_400_000;

const row = z.object({
  id: z.string(),
  name: z.string(),
  os_user: z.string(),
  beat_at: z.number(),
  first_looked_at: z.number(),
  looked_at: z.number(),
  heard_after: z.number().nullable(),
  heard_by: z.number().nullable(),
});

export function notePresence(
  ledger: Ledger,
  folderId: string,
  seen: readonly Workstation[],
  now: number,
): void {
  ledger.transaction(() => {
    for (const { id, name, osUser, at } of seen)
      ledger.run(
        `INSERT INTO lab_workstations VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?6, NULL, NULL)
         ON CONFLICT DO UPDATE SET name = ?3, os_user = ?4, beat_at = ?5, looked_at = ?6,
           heard_after = iif(beat_at = ?5, heard_after, min(looked_at, ?6)), heard_by = iif(beat_at = ?5, heard_by, ?6)`,
        folderId,
        id,
        name,
        osUser,
        at,
        now,
      );
  });
}

/** This computer comes first. */
export function presenceOf(ledger: Ledger, folderId: string, me: string, now: number): WorkstationView[] {
  const iso = (ms: number): string => (Math.abs(ms) <= 8.64e15 ? new Date(ms) : new Date(0)).toISOString();
  return ledger
    .all(
      row,
      `SELECT * FROM lab_workstations WHERE folder_id = ?1 AND (id = ?2 OR coalesce(heard_by, first_looked_at) > ?3)
       ORDER BY id != ?2, name, id`,
      folderId,
      me,
      now - RETIRED_MS,
    )
    .map((own) => ({
      id: own.id,
      name: own.name,
      osUser: own.os_user,
      isMe: own.id === me,
      state: stateOf(own, now),
      heard:
        own.heard_after === null || own.heard_by === null
          ? null
          : { after: iso(own.heard_after), by: iso(own.heard_by) },
      firstLookedAt: iso(own.first_looked_at),
      lastBeatByItsClock: iso(own.beat_at),
    }));
}

function stateOf(own: z.infer<typeof row>, now: number): WorkstationView['state'] {
  if (now - own.looked_at > LATELY_MS) return 'unknown';
  if (own.heard_after !== null && own.looked_at - own.heard_after <= LATELY_MS) return 'working';
  return own.looked_at - (own.heard_by ?? own.first_looked_at) > LATELY_MS ? 'silent' : 'unknown';
}
