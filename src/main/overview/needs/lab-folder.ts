import { firstFew } from '../../../shared/format';
import { LAB_FOLDER_AWAY } from '../../lab-folder/reach';
import { KEY_UNREADABLE } from '../../privacy/lab-key';
import { trouble, type Scene, type Trouble } from './trouble';

export function labFolderTroubles({ labNews }: Scene): Trouble[] {
  const condition = labNews.condition();
  if (!condition) return [];
  const { path, away, key, flaws } = condition;
  const about = { path, remedy: { type: 'open-settings', part: 'workstations' } } as const;
  if (away !== null) {
    const [code, title] = [LAB_FOLDER_AWAY, 'The lab folder is out of reach'];
    return [
      trouble({ id: code, code, title, message: `Nothing is submitted until it is back. ${away}`, ...about }),
    ];
  }
  const ofKey = key !== null && {
    id: KEY_UNREADABLE,
    code: KEY_UNREADABLE,
    title: 'The key for coded names needs repair',
    message: key,
  };
  const ofFiles = flaws.length > 0 && {
    id: `lab-files-unreadable:${firstFew(flaws, 3)}`,
    code: 'lab-files-unreadable',
    title: 'News from another workstation cannot be read',
    message: `${firstFew(flaws, 3)}. History or the list of workstations may lack something. Ask IT to look at it.`,
    canAcknowledge: true,
  };
  return [ofKey, ofFiles].flatMap((need) => (need ? trouble({ ...need, ...about }) : []));
}
