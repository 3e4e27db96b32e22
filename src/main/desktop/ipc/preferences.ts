import { Failure } from '../../support/errors';
import { confirm } from '../confirm';
import { setStartAtLogin } from '../login-item';
import type { Context } from './context';
import type { HandlersOf } from './dispatch';

/** The settings of this computer, which are the same in practice mode. */
export function preferenceHandlers({ workspaces, window, push }: Context): HandlersOf<'preferences'> {
  const { preferences } = workspaces;

  /** The page cannot answer a native dialog, so it alone can never make this process run a command. */
  function confirmed(command: string | null): Promise<boolean> {
    return confirm(window, {
      type: 'warning',
      message: command ? 'Run this command on each event?' : 'Stop running a command on each event?',
      detail: command
        ? `${command}\n\nIt runs with your rights, and is given the names of runs and analyses.`
        : (preferences.current().notifyCommand ?? ''),
      no: 'Cancel',
      yes: command ? 'Use this command' : 'Stop running it',
    });
  }

  return {
    'preferences:view': () => preferences.view(),
    async 'preferences:save'(patch) {
      if (patch.startAtLogin !== undefined) await setStartAtLogin(patch.startAtLogin, workspaces.home);
      await preferences.save(patch);
      push('settings', undefined);
      return preferences.view();
    },
    async 'preferences:set-command'(typed) {
      const command = typed.command.trim() || null;
      if (command && /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u.test(command)) {
        const message =
          'The command must be one line with no hidden characters. Put a longer one in a script.';
        throw new Failure('bad-setting', message, 'input');
      }
      preferences.check({ notifyCommand: command });
      if (command !== preferences.current().notifyCommand && (await confirmed(command))) {
        await preferences.save({ notifyCommand: command });
        push('settings', undefined);
      }
      return preferences.view();
    },
  };
}
