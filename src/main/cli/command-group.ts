import type { Command } from 'commander';
import { capitalised } from '../../shared/format';
import { examples } from './help';

/** Makes `list` what a group of commands does when it is called alone, and names an unknown subcommand. */
export function listByDefault(group: Command, list: () => Promise<void>): void {
  group.allowExcessArguments().action(() => {
    refuseUnknown(group, group.args);
    return list();
  });
}

/** A word that reaches a group's default is a subcommand that was misspelt. */
export function refuseUnknown(group: Command, [unknown]: string[]): void {
  if (unknown !== undefined) group.error(`error: unknown command '${group.name()} ${unknown}'`);
}

/** Adds a subcommand. `example` is what follows its name in the example of its help. */
export type Subcommand = (name: string, description: string, example: string) => Command;

export function subcommandsOf(group: Command): Subcommand {
  return (name, description, example) =>
    group
      .command(name)
      .description(description)
      .allowExcessArguments(false)
      .addHelpText(
        'after',
        examples([capitalised(description), `readlift ${group.name()} ${name} ${example}`]),
      );
}
