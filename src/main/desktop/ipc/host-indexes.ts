import type { HostIndexes } from '../../privacy/indexes/host-indexes';
import { checkedName } from '../../privacy/indexes/name';
import { Failure, messageOf } from '../../support/errors';
import { pickIndexFile } from '../pickers';
import type { Context } from './context';
import type { HandlersOf } from './dispatch';

export function hostIndexHandlers(context: Context): HandlersOf<'host-indexes'> {
  const { workspaces, window } = context;
  const indexes = () => workspaces.engine().hostIndexes;
  const failures = new WeakMap<HostIndexes, string>();

  function begin(work: (own: HostIndexes) => Promise<unknown>): undefined {
    const own = indexes();
    failures.delete(own);
    work(own).catch((error: unknown) => {
      if (!(error instanceof Failure && error.code === 'index-stopped')) failures.set(own, messageOf(error));
      own.progressed.emit();
    });
    return undefined;
  }

  return {
    'host-indexes:list': () => indexes().list(),
    'host-indexes:work': () => ({ work: indexes().work(), failure: failures.get(indexes()) ?? null }),
    async 'host-indexes:add'({ name }) {
      checkedName(name);
      const file = await pickIndexFile(window, workspaces.preferences);
      if (file !== null) begin((own) => own.add(name, file));
    },
    'host-indexes:fetch'() {
      if (workspaces.practising)
        throw new Failure('in-practice', 'Practice mode downloads nothing. Leave it first.', 'input');
      begin((own) => own.fetch());
    },
    'host-indexes:stop': () => indexes().stop(),
    async 'host-indexes:remove'({ name }) {
      failures.delete(indexes());
      await indexes().remove(name);
    },
  };
}
