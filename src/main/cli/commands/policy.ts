import type { Command } from 'commander';
import { resolve } from 'node:path';
import type { Policy } from '../../settings/policy';
import { Failure } from '../../support/errors';
import { nonEmpty } from '../flags';
import { examples } from '../help';
import type { Invocation } from '../invocation';
import { table } from '../terminal/table';

type Row = [rule: string, subject: string, value: string];

export function addPolicy(program: Command, { output }: Invocation): void {
  program
    .command('policy')
    .summary("show this machine's policy, or check a policy file")
    .description('Shows what the policy locks and what it gives as a default.')
    .argument('[file]', "a file to check, without putting it in force (default: this machine's)", nonEmpty)
    .addHelpText(
      'after',
      examples(
        ['See what is locked', 'readlift policy'],
        ['Check a file before installing it', 'readlift policy new-policy.json'],
      ),
    )
    .action(async (given: string | undefined) => {
      const [{ policyPlaces, readPolicy, readPolicyFile }, { failureOf }] = await Promise.all([
        import('../../settings/policy-file'),
        import('../../settings/machine-policy'),
      ]);
      const reading = await (given ? readPolicyFile(resolve(given)) : readPolicy(policyPlaces(process.env)));
      if (given && reading.cause !== null) {
        const message = `${resolve(given)} is no good as a policy because ${reading.cause}. Correct it, and check it again.`;
        throw new Failure('bad-policy', message, 'input');
      }
      const { file, policy } = reading;
      const failure = failureOf(reading);
      if (given && failure) {
        const message = `${resolve(given)} requires Readlift ${policy.minimumVersion ?? ''} or later, so this one is too old to check it, and would start nothing under it. Check it with that release.`;
        throw new Failure(failure.code, message);
      }
      if (failure) throw failure;
      const lines = file
        ? [`Policy file: ${file}`, '', ...(await linesOf(policy))]
        : ['This machine has no policy.'];
      output.result({ file, ...policy }, lines);
    });
}

async function linesOf({
  locked,
  defaults,
  presets,
  folders,
  options = {},
  ...release
}: Policy): Promise<string[]> {
  const { describeChoices } = await import('../../../shared/presets');
  const settings = (rule: string, layer: object) =>
    Object.entries(layer).map(([key, value]): Row => [rule, key, JSON.stringify(value)]);
  const rows = [
    ...settings('locked', { ...release, ...locked }),
    ...Object.entries(options).map(([key, value]): Row => ['locked', `option ${key}`, JSON.stringify(value)]),
    ...settings('default', defaults),
    ...presets.map((own): Row => [own.policy, `preset ${own.name}`, describeChoices(own)]),
    ...folders.map(({ policy, path, account }): Row => [policy, `folder ${path}`, `watched by ${account}`]),
  ];
  if (rows.length === 0) return ['It sets nothing.'];
  return table<Row>(
    [
      { title: 'Rule', cell: ([rule]) => rule },
      { title: 'Setting', cell: ([, subject]) => subject },
      { title: 'Value', cell: ([, , value]) => value },
    ],
    rows,
  );
}
