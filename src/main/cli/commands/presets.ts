import type { Command } from 'commander';
import { plural } from '../../../shared/format';
import { addAnalysisFlags, addSampleFlags, chosenOptionsOf, nonEmpty } from '../flags';
import { listByDefault, subcommandsOf } from '../command-group';
import { examples } from '../help';
import type { Invocation } from '../invocation';
import { table } from '../terminal/table';

type Replace = { replace?: boolean };

const wording = () => import('../../../shared/presets');

export function addPresets(program: Command, invocation: Invocation): void {
  const { output } = invocation;
  const store = async () => (await invocation.engine()).presets;
  const list = async (): Promise<void> => {
    const [all, { describeChoices }] = [(await store()).list(), await wording()];
    const lines = table(
      [
        { title: 'Preset', cell: ({ name }) => name },
        { title: 'Options', cell: describeChoices },
        { title: 'Policy', cell: ({ policy }) => policy ?? '' },
        { title: 'Watched folders', cell: ({ folders }) => folders.join(', ') },
      ],
      all,
    );
    output.result(
      all,
      all.length > 0 ? lines : ['No preset is saved. To save one, run: readlift presets save NAME'],
    );
  };
  const presets = program
    .command('presets')
    .summary('list, save, remove, export or import named sets of options')
    .description('Presets are shared by the desktop app, watched folders and --preset.')
    .addHelpText(
      'after',
      examples(
        ['Save one', 'readlift presets save Stool --sample-type stool --join'],
        ['Use it', 'readlift submit runs/run42 --preset Stool'],
      ),
    );
  listByDefault(presets, list);
  const subcommand = subcommandsOf(presets);
  subcommand('list', 'list the presets (the default)', '--json').action(list);

  addAnalysisFlags(
    addSampleFlags(subcommand('save', 'save these options under a name', 'Stool --sample-type stool --join')),
  )
    .argument('<name>', "the preset's name", nonEmpty)
    .option('--replace', 'replace all the options of a preset that has this name')
    .action(async (name: string, flags: Replace & { join?: boolean }) => {
      const { join = false, replace = false } = flags;
      const options = await chosenOptionsOf(flags);
      output.note(`“${(await store()).save({ name, options, join }, { replace }).name}” is saved.`);
      await list();
    });

  subcommand('remove', 'delete a preset that no watched folder uses', 'Stool')
    .argument('<name>', "the preset's name", nonEmpty)
    .action(async (name: string) => {
      output.note(`“${(await store()).remove(name).name}” is deleted.`);
      await list();
    });

  subcommand('export', 'save presets to a file, for another computer', 'presets.json')
    .argument('<file>', 'the JSON file to write', nonEmpty)
    .argument('[name...]', 'the presets to export (default: all)')
    .action(async (file: string, names: string[]) => {
      const saved = await (await store()).export(file, names);
      output.result(saved, [`Saved ${plural(saved.presets.length, 'preset')} in ${saved.path}`]);
    });

  subcommand('import', "add a file's presets: all of them, or none", 'presets.json')
    .argument('<file>', 'a file of exported presets', nonEmpty)
    .option('--replace', 'replace presets that have the same name and other options')
    .action(async (file: string, { replace = false }: Replace) => {
      const outcome = await (await store()).import(file, { replace });
      output.result(outcome, [(await wording()).describeImport(outcome)]);
    });
}
