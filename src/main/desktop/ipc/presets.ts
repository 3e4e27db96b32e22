import { pickToOpen, pickToSave } from '../pickers';
import type { Context } from './context';
import type { HandlersOf } from './dispatch';

const filters = [
  { name: 'Presets', extensions: ['json'] },
  { name: 'All files', extensions: ['*'] },
];

export function presetHandlers({ workspaces, window }: Context): HandlersOf<'presets'> {
  const presets = () => workspaces.engine().presets;
  let picked: string | undefined;
  return {
    'presets:list': () => presets().list(),
    'presets:save': ({ preset, replace }) => presets().save(preset, { replace }),
    'presets:remove': ({ name }) => presets().remove(name),
    async 'presets:export'() {
      const filePath = await pickToSave(window, workspaces.preferences, 'readlift-presets.json', {
        title: 'Export presets',
        filters,
      });
      return filePath === null ? null : (await presets().export(filePath)).path;
    },
    async 'presets:import'({ replace }) {
      if (!replace) {
        [picked] = await pickToOpen(window, workspaces.preferences, {
          title: 'Import presets',
          buttonLabel: 'Import',
          filters,
          properties: ['openFile'],
        });
      }
      return picked === undefined ? null : presets().import(picked, { replace });
    },
  };
}
