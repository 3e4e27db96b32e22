import { serviceConnection, type SettingsPatch, type SettingsView } from '../../../shared/settings';
import { readCaFile } from '../../http/trust';
import { Failure } from '../../support/errors';
import { pickCaFile } from '../pickers';
import type { Context } from './context';
import type { HandlersOf } from './dispatch';

export function settingsHandlers({ workspaces, signIn, window }: Context): HandlersOf<'settings'> {
  async function save(patch: SettingsPatch): Promise<SettingsView> {
    const { settings } = workspaces.engine();
    await settings.save(patch);
    return settings.view();
  }
  return {
    'settings:view': () => workspaces.engine().settings.view(),
    'settings:save': save,
    'settings:save-network'(patch) {
      const { proxyUrl, proxyUser } = workspaces.engine().settings.current();
      const after = { proxyUrl, proxyUser, ...patch };
      // A password belongs to one proxy and user.
      const isSame = after.proxyUrl === proxyUrl && after.proxyUser === proxyUser;
      return save(isSame ? patch : { ...patch, proxyPasswordSavedAt: null });
    },
    async 'settings:proxy-password'({ password }) {
      const { network, settings } = workspaces.engine();
      await network.saveProxyPassword(password);
      return settings.view();
    },
    async 'settings:ca-file'({ action }) {
      if (action === 'remove') return save({ caFile: null });
      const caFile = await pickCaFile(window, workspaces.preferences);
      if (caFile === null) return workspaces.engine().settings.view();
      await readCaFile(caFile);
      return save({ caFile });
    },
    async 'settings:try-service'(service) {
      await signIn.cancel();
      return workspaces.engine().diagnostics.tryAddresses(serviceConnection.parse(service));
    },
    'settings:try-saved-service'() {
      const { diagnostics, settings } = workspaces.engine();
      const { baseUrl, authUrl } = settings.service();
      return diagnostics.tryAddresses({ baseUrl, authUrl });
    },
    async 'settings:save-service'(service) {
      if (workspaces.practising) {
        throw new Failure('in-practice', 'Leave practice mode to set up your real service.', 'input');
      }
      await signIn.cancel();
      return save({ service });
    },
  };
}
