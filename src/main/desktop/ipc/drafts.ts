import { isAbsolute } from 'node:path';
import { isSheetPath } from '../../intake/sheets/sheet';
import { Failure } from '../../support/errors';
import { saveExport } from '../../support/export-file';
import { pickInputs, pickTemplatePath } from '../pickers';
import type { Context } from './context';
import type { HandlersOf } from './dispatch';

export function draftHandlers({ workspaces, window }: Context): HandlersOf<'drafts'> {
  const drafts = () => workspaces.engine().drafts;
  return {
    'drafts:pick': ({ kind }) => pickInputs(window, workspaces.preferences, kind),
    'drafts:add'({ paths, into, sheetsInto }) {
      // A relative path would mean whichever folder the app happened to be started in.
      const relative = paths.find((path) => !isAbsolute(path));
      if (relative !== undefined) {
        throw new Failure(
          'not-on-disk',
          `"${relative}" is not a full path. Drop or choose the file itself.`,
          'input',
        );
      }
      return drafts().add(paths, into ?? (paths.every(isSheetPath) ? sheetsInto : undefined));
    },
    'drafts:list': () => drafts().list(),
    'drafts:view': ({ id }) => drafts().view(id),
    'drafts:files': ({ id, sampleId, page }) => drafts().files(id, sampleId, page),
    'drafts:left-out': ({ id, page }) => drafts().leftOut(id, page),
    async 'drafts:save-template'({ id }) {
      const text = await drafts().template(id);
      const path = await pickTemplatePath(window, workspaces.preferences);
      if (path !== null) await saveExport('template', path, text);
      return path;
    },
    'drafts:edit': ({ id, edit }) => drafts().edit(id, edit),
    'drafts:discard'({ id }) {
      drafts().discard(id);
    },
    'drafts:submit': ({ id, ...choice }) => workspaces.engine().submissions.submitDraft(id, choice),
  };
}
