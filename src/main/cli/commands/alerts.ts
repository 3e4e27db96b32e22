import type { Command } from 'commander';
import { REMOTE_LABELS, REMOTE_TARGETS, type RemoteView } from '../../../shared/remote-alerts';
import { Failure } from '../../support/errors';
import { addAlertFlags, remotePatchOf, type AlertFlags } from '../alert-flags';
import { listByDefault } from '../command-group';
import { examples } from '../help';
import type { Invocation } from '../invocation';

export function addAlerts(program: Command, invocation: Invocation): void {
  const { output } = invocation;
  function print(view: RemoteView): void {
    if (output.json) output.printJson(view);
    else
      output.print(
        ...REMOTE_TARGETS.map((target) => `${REMOTE_LABELS[target]}: ${view.hosts[target] ?? 'none'}`),
        `Posted: ${view.problemsOnly ? 'problems only' : 'every alert'}`,
        ...(view.failure === null ? [] : [view.failure]),
      );
  }
  const SET: [string, string] = [
    'Post problems to a chat',
    'readlift alerts set --notify-url https://chat.example.org/hooks/KEY --notify-problems-only',
  ];
  const TEST: [string, string] = ['Try the saved addresses', 'readlift alerts test'];

  const alerts = program
    .command('alerts')
    .summary('show, set or test the webhook and the heartbeat')
    .description('Shows the hosts that get alerts and the heartbeat. The rest of each address is a secret.')
    .addHelpText('after', examples(SET, TEST));
  listByDefault(alerts, async () => {
    print((await invocation.engine()).remoteAlerts.view());
  });
  const subcommand = (name: string, description: string, example: [string, string]): Command =>
    addAlertFlags(alerts.command(name))
      .description(description)
      .allowExcessArguments(false)
      .addHelpText('after', examples(example));

  subcommand('set', 'save the addresses for all folders; “none” removes one', SET).action(
    async (flags: AlertFlags) => {
      const patch = remotePatchOf(flags);
      if (!patch)
        throw new Failure('usage', 'Give --notify-url, --heartbeat-url or --notify-problems-only.', 'input');
      print(await (await invocation.engine()).remoteAlerts.save(patch));
    },
  );

  subcommand('test', 'send a test to the addresses given, or else to the saved ones', TEST).action(
    async (flags: AlertFlags) => {
      const { remoteAlerts } = await invocation.engine();
      const given = remotePatchOf(flags) ?? {};
      remoteAlerts.use(given);
      const { hosts } = remoteAlerts.view();
      const named = REMOTE_TARGETS.filter((target) => given[target]);
      const [first = 'notifyUrl', ...rest] =
        named.length > 0 ? named : REMOTE_TARGETS.filter((own) => hosts[own]);
      for (const target of [first, ...rest])
        output.note(`${REMOTE_LABELS[target]}: ${await remoteAlerts.test(target)} took the test.`);
      if (output.json) print(remoteAlerts.view());
    },
  );
}
