import type { Codes } from '../../privacy/codes';
import type { WatchPorts } from '../ports';
import { FolderStore } from './store';

type Ports = Pick<WatchPorts, 'ledger' | 'settings' | 'presets'> & { codes: Codes };

/** Whether this computer has ever coded a name, or its policy, a preset or a watched folder says that it should. */
export function codesNames({ ledger, settings, presets, codes }: Ports): boolean {
  if (codes.keyIds().length > 0) return true;
  const folders = new FolderStore(ledger).all().map(({ config }) => config);
  return [settings.policy.current, ...presets.list(), ...folders].some(({ options }) => options?.codedNames);
}
