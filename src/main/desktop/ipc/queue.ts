import type { Context } from './context';
import type { HandlersOf } from './dispatch';

export function queueHandlers({ workspaces }: Context): HandlersOf<'queue'> {
  const submissions = () => workspaces.engine().submissions;
  return {
    'queue:list': ({ page }) => submissions().list(page),
    'queue:uploads': ({ id, page }) => submissions().uploads(id, page),
    'queue:summary': () => submissions().summary(),
    'queue:origins': ({ jobIds }) => submissions().origins(jobIds),
    'queue:reopen': ({ id, reason }) => submissions().reopen(id, reason),
    'queue:current': ({ id }) => submissions().current(id),
    'queue:back-to-draft': ({ id }) => submissions().backToDraft(id),
    'queue:ask-all'({ action }) {
      submissions().askAll(action);
    },
    'queue:ask'({ id, action, jobId }) {
      submissions().ask(id, action, jobId);
    },
  };
}
