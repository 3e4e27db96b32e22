/** Troubles that are no one run's: sign-ins, folders, disks and credits. */
import { z } from 'zod';
import { RENEWAL_WARNING_MS } from '../../../shared/sign-in';
import type { Owner } from '../../auth/auth';
import { groupBy } from '../../support/collections';
import { isRunning } from '../../support/processes';
import { isInUse, type Folder } from '../../watch/folders/store';
import { watchedKey } from '../keys';
import { trouble, type Scene, type Trouble } from './trouble';

const idRow = z.object({ id: z.number() });
const creditRow = z.object({ seq: z.number(), message: z.string() });
const deliveryRow = z.object({
  id: z.string(),
  name: z.string(),
  dir: z.string(),
  detail: z.string().nullable(),
});

function runsWaitingIn({ ledger }: Scene, { id }: Folder): string[] {
  return ledger
    .all(idRow, `SELECT id FROM runs WHERE folder_id = ? AND state = 'waiting'`, id)
    .map((run) => watchedKey(run.id));
}

/** One for each person, however much waits for them. */
export async function signInTroubles(scene: Scene): Promise<Trouble[]> {
  const { auth, clock, keys } = scene;
  const current = await auth.current();
  const work = [
    ...scene.watched.filter(isInUse).map((folder) => ({
      owner: folder.owner ?? current,
      isLasting: true,
      keys: () => runsWaitingIn(scene, folder),
    })),
    ...scene.inHand
      .filter(({ state }) => state !== 'paused' && state !== 'held')
      .map(({ id, owner }) => ({ owner, isLasting: false, keys: () => [keys.of({ submissionId: id })] })),
  ];
  const nameOf = (owner: Owner | null): string => (owner ? `${owner.service} ${owner.userId}` : 'anyone');
  const troubles: Trouble[] = [];
  for (const [name, own] of groupBy(work, ({ owner }) => nameOf(owner))) {
    const owner = own[0]?.owner ?? null;
    const end = owner && (await auth.expectedEnd(owner));
    const who = owner?.email ?? 'someone';
    const remedy = { type: 'sign-in', email: owner?.email ?? null } as const;
    if (end === null) {
      const message = `Work is waiting for ${who} to sign in. Nothing is lost meanwhile.`;
      const need = {
        id: `signed-out:${name}`,
        code: 'signed-out',
        title: 'Sign in to go on',
        message,
        remedy,
      };
      troubles.push(
        trouble(
          need,
          own.flatMap((waiting) => waiting.keys()),
        ),
      );
    } else if (end - clock.now() <= RENEWAL_WARNING_MS && own.some(({ isLasting }) => isLasting)) {
      troubles.push(
        trouble({
          id: `sign-in-ending:${name} ${String(end)}`,
          code: 'sign-in-ending',
          title: 'A sign-in ends soon',
          message: `The sign-in of ${who} is expected to end within days. Sign in again now, so that no run has to wait.`,
          remedy,
          canAcknowledge: true,
        }),
      );
    }
  }
  return troubles;
}

/** `willWatch`: this process takes over from a watcher that has died. */
export function folderTroubles(scene: Scene, willWatch: boolean): Trouble[] {
  return scene.watched.flatMap((folder) => {
    const { id, path, scan, saved } = folder;
    const about = { path, remedy: { type: 'open-folder', folderId: id } } as const;
    if (scan?.health === 'lost') {
      const need = {
        id: `folder-lost:${id}${isInUse(folder) ? '' : ` ${String(scan.at)}`}`,
        code: 'folder-lost',
        title: 'A watched folder cannot be read',
        message: scan.detail ?? `${path} cannot be read.`,
        canAcknowledge: !isInUse(folder),
      };
      return trouble({ ...need, ...about }, runsWaitingIn(scene, folder));
    }
    if (scan?.unreadable !== undefined && isRunning(scan.pid)) {
      const { unreadable: message } = scan;
      const title = 'Part of a watched folder cannot be read';
      // It may be no run at all, such as lost+found.
      return trouble({
        id: `unreadable:${message}`,
        code: 'unreadable',
        title,
        message,
        canAcknowledge: true,
        ...about,
      });
    }
    if (willWatch || !saved || !scan?.pid || isRunning(scan.pid)) return [];
    const message = `The Readlift that watched ${path} has stopped unasked. Open the app, or run "readlift watch".`;
    return trouble({
      id: `unwatched:${id}`,
      code: 'unwatched',
      title: 'A folder is not being watched',
      message,
      ...about,
    });
  });
}

export async function diskTroubles({ notices }: Scene): Promise<Trouble[]> {
  return (await notices.lowDisks()).map(({ path, title, message }) =>
    trouble({
      id: `disk-low:${path}`,
      code: 'disk-low',
      title,
      message,
      path,
      remedy: { type: 'open-settings' },
    }),
  );
}

export function alertTroubles({ remoteAlerts }: Scene): Trouble[] {
  const message = remoteAlerts.view().failure;
  if (message === null) return [];
  const [code, title] = ['notify-failing', 'Alerts are not getting through'];
  return [trouble({ id: code, code, title, message, remedy: { type: 'open-settings' } })];
}

/** One for each results folder. */
export function deliveryTroubles({ ledger, keys }: Scene): Trouble[] {
  const failing = ledger.all(
    deliveryRow,
    `SELECT id, name, dir, detail FROM deliveries CROSS JOIN submission_facts ON id = submission_id
     WHERE deliveries.state != 'saved' AND deliveries.state = 'failing' AND job_status = 'success'`,
  );
  return [...groupBy(failing, ({ dir }) => dir)].flatMap(([dir, own]) => {
    const runs = own.flatMap(({ id }) => keys.of({ submissionId: id }) ?? []);
    const [[first], [key]] = [own, runs];
    if (!first || key === undefined) return [];
    const others = own.length > 1 ? ` and ${String(own.length - 1)} more` : '';
    const message = `${first.name}${others}: ${first.detail ?? ''} Readlift keeps trying.`;
    const need = {
      id: `results-failing:${dir}`,
      code: 'results-failing',
      title: 'Results cannot be saved',
      message,
    };
    return trouble({ ...need, path: dir, remedy: { type: 'open-run', key } }, runs);
  });
}

/** Each person's last warning, for as long as its mark stands. */
export function creditTroubles({ ledger }: Scene): Trouble[] {
  return ledger
    .all(
      creditRow,
      `SELECT max(seq) AS seq, data ->> 'message' AS message FROM events WHERE type = 'credits-low' AND json_valid(data)
       GROUP BY data ->> 'service', data ->> 'userId' HAVING EXISTS (SELECT 1 FROM notice_marks
         WHERE name GLOB 'credits-low *' AND instr(name, (data ->> 'service') || ' ' || (data ->> 'userId') || ' '))`,
    )
    .map(({ seq, message }) =>
      trouble({
        id: `credits-low:${String(seq)}`,
        code: 'credits-low',
        title: 'Credits are running low',
        message,
        remedy: { type: 'open-account' },
        canAcknowledge: true,
      }),
    );
}
