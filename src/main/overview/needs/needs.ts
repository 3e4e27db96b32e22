/** The one list of what needs a person: a need for each trouble, however many events told of it. */
import type { Need } from '../../../shared/overview';
import type { Failure } from '../../support/errors';
import { labFolderTroubles } from './lab-folder';
import { doubles, failedAnalyses, readsThatLeft, samplesNotSent, withdrawnDownloads } from './news';
import { overdueTroubles, runTroubles, submissionTroubles } from './stopped';
import { trouble, type Scene, type Trouble } from './trouble';
import {
  alertTroubles,
  creditTroubles,
  deliveryTroubles,
  diskTroubles,
  folderTroubles,
  signInTroubles,
} from './workstation';

/** Such as a damaged ledger or a broken policy. */
export function needOfFailure({ code, message }: Failure): Need {
  return trouble({
    id: code,
    code,
    title: 'Nothing is being sent',
    message,
    remedy: { type: 'open-settings' },
  }).need;
}

/** What stops the most comes first. */
export async function findTroubles(scene: Scene, willWatch: boolean): Promise<Trouble[]> {
  const [disks, signIns] = await Promise.all([diskTroubles(scene), signInTroubles(scene)]);
  const stops = [
    ...disks,
    ...signIns,
    ...labFolderTroubles(scene),
    ...folderTroubles(scene, willWatch),
    ...runTroubles(scene),
    ...submissionTroubles(scene),
  ];
  const all = [
    ...stops,
    ...overdueTroubles(scene, stops),
    ...deliveryTroubles(scene),
    ...alertTroubles(scene),
    ...failedAnalyses(scene),
    ...withdrawnDownloads(scene),
    ...samplesNotSent(scene),
    ...readsThatLeft(scene),
    ...doubles(scene),
    ...creditTroubles(scene),
  ];
  const isSeen = ({ id, canAcknowledge }: Need): boolean =>
    canAcknowledge && scene.ledger.has('SELECT 1 FROM acknowledged WHERE id = ?', id);
  return [...new Map(all.map((own) => [own.need.id, own])).values()].filter(({ need }) => !isSeen(need));
}
