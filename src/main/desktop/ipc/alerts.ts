import type { RemoteAlerts } from '../../notices/remote/remote-alerts';
import { Failure } from '../../support/errors';
import type { Context } from './context';
import type { HandlersOf } from './dispatch';

export function alertHandlers({ workspaces }: Context): HandlersOf<'alerts'> {
  function remote(): RemoteAlerts {
    if (workspaces.practising)
      throw new Failure('in-practice', 'Practice mode posts no alerts. Leave it first.', 'input');
    return workspaces.engine().remoteAlerts;
  }
  return {
    'alerts:view': () => remote().view(),
    'alerts:save': (patch) => remote().save(patch),
    'alerts:test': ({ target }) => remote().test(target),
  };
}
