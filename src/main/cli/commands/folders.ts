import type { Command } from 'commander';
import { plural } from '../../../shared/format';
import { remotePatchOf } from '../alert-flags';
import { limitOf, nonEmpty } from '../flags';
import { addFolderFlags, folderConfigOf, makeResultsFolder, type FolderFlags } from '../folder-flags';
import { printFolders } from '../folder-report';
import { listByDefault, subcommandsOf } from '../command-group';
import { examples } from '../help';
import type { Invocation } from '../invocation';
import { addRunCommands } from './folder-runs';

const FOLDER = 'its path, or its id as `readlift folders` shows it';

export function addFolders(program: Command, invocation: Invocation): void {
  const { output } = invocation;
  const list = async (): Promise<void> => {
    printFolders(output, await (await invocation.engine()).folders.list());
  };
  const folders = program
    .command('folders')
    .summary('list, add or remove watched folders, and deal with their runs')
    .description('Lists the saved folders, which the desktop app and `readlift watch` both watch.')
    .addHelpText(
      'after',
      examples(
        ['Save a folder', 'readlift folders add /data/minknow --sample-type stool'],
        ['See what each run is waiting for', 'readlift folders runs'],
      ),
    );
  listByDefault(folders, list);
  const subcommand = subcommandsOf(folders);
  subcommand('list', 'list the saved folders (the default)', '--json').action(list);

  addFolderFlags(
    subcommand(
      'add',
      'save a folder to be watched',
      '/data/minknow --sample-type stool --download /data/results',
    ).argument('<dir>', "a sequencer's output folder", nonEmpty),
  ).action(async (dir: string, flags: FolderFlags) => {
    await add(invocation, dir, flags);
    await list();
  });

  subcommand('remove', 'stop watching a folder, cancelling its unfinished runs', '/data/minknow')
    .argument('<folder>', FOLDER, nonEmpty)
    .action(async (folder: string) => {
      const { path } = await (await invocation.engine()).folders.remove(folder);
      output.note(`${path} is no longer watched.`);
      await list();
    });

  subcommand('take-over', "put a colleague's folder under your own sign-in", '/data/minknow')
    .argument('<folder>', FOLDER, nonEmpty)
    .action(async (folder: string) => {
      await (await invocation.engine()).folders.takeOver(folder);
      await list();
    });

  addRunCommands(subcommand, invocation);
}

async function add(invocation: Invocation, dir: string, flags: FolderFlags): Promise<void> {
  const { output } = invocation;
  const { includeExisting = false, notifyCommand } = flags;
  const config = await folderConfigOf(flags);
  const { folders, settings, hostIndexes, remoteAlerts } = await invocation.engine();
  settings.check({ notifyCommand, ...limitOf(flags) });
  const alerts = remotePatchOf(flags);
  remoteAlerts.use(alerts ?? {});
  const { path, counts } = await folders.add(dir, config, { includeExisting });
  await makeResultsFolder(config);
  output.note(
    `${path} is saved. It is watched while the Readlift app or \`readlift watch\` (with no folder named) is running.`,
  );
  const { removeHost } = { ...folders.optionsOf(path), ...settings.policy.current.options };
  if (removeHost && !hostIndexes.find(removeHost))
    output.note(
      `This computer has no host index called “${removeHost}”, so its runs wait. Add it with \`readlift host-index\`.`,
    );
  if (counts.old > 0)
    output.note(
      `${plural(counts.old, 'run')} had already finished, and will not be sent. To send one, run: readlift submit PATH`,
    );
  if (flags.limitRate !== undefined) {
    await settings.save(limitOf(flags));
    output.note('The rate limit is saved for all folders and all other transfers.');
  }
  if (alerts) {
    await remoteAlerts.save(alerts);
    output.note('The alert settings are saved for all folders. To try them, run: readlift alerts test');
  }
  if (notifyCommand === undefined) return;
  await settings.save({ notifyCommand });
  output.note('The notification command is saved for all folders.');
}
