import { shell } from 'electron';
import { Failure } from '../../support/errors';
import { nameExample } from '../../watch/folders/name-example';
import { pickFolderFor, pickInputs } from '../pickers';
import { PracticeSequencer } from '../practice-sequencer';
import type { Context } from './context';
import type { HandlersOf } from './dispatch';

export function folderHandlers({ workspaces, window }: Context): HandlersOf<'folders'> {
  const folders = () => workspaces.engine().folders;
  const sequencer = new PracticeSequencer(workspaces.home);
  return {
    'folders:list': () => folders().list(),
    'folders:runs'({ id, page }) {
      const { deliveries } = workspaces.engine();
      const { items, total } = folders().runs(id, page);
      return {
        total,
        items: items.map((run) => ({
          ...run,
          results: Object.fromEntries(run.submissions.map((own) => [own.id, deliveries.stateOf(own.id)])),
        })),
      };
    },
    async 'folders:pick'({ purpose }) {
      const path = await pickFolderFor(window, workspaces.preferences, purpose);
      if (path !== null && purpose === 'watch') await folders().refuseIfWatched(path);
      return path;
    },
    'folders:preview': ({ path }) => folders().preview(path),
    'folders:name-example': ({ template }) => nameExample(template),
    'folders:add': ({ path, config, includeExisting }) => folders().add(path, config, { includeExisting }),
    'folders:update': ({ id, config }) => folders().update(id, config),
    'folders:take-over': ({ id }) => folders().takeOver(id),
    'folders:remove': ({ id }) => folders().remove(id),
    async 'folders:ask'({ runId, action }) {
      const { actions } = folders();
      if (action === 'approve') actions.approve(runId);
      else if (action === 'submit-now') actions.submitNow(runId);
      else await actions.dismiss(runId);
    },
    async 'folders:attach-sheet'({ runId }) {
      const { actions } = folders();
      const [path] = await pickInputs(window, workspaces.preferences, 'sheet');
      if (path !== undefined) await actions.attachSheet(runId, path);
    },
    'folders:analyse-now': ({ runId, sampleIds }) => folders().actions.analyseNow(runId, sampleIds),
    'folders:review': ({ runId }) => folders().actions.review(runId),
    'folders:show-results'({ submissionId }) {
      const results = workspaces.engine().deliveries.stateOf(submissionId);
      if (results) shell.showItemInFolder(results.dir);
    },
    'folders:play-sequencer'() {
      if (!workspaces.practising) {
        const message =
          'The practice sequencer is for practice mode only, since a real analysis of its run would cost credits.';
        throw new Failure('not-in-practice', message, 'input');
      }
      return sequencer.play(workspaces.engine());
    },
  };
}
