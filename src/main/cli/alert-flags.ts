import type { Command } from 'commander';
import type { RemotePatch } from '../../shared/remote-alerts';

export type AlertFlags = { notifyUrl?: string; heartbeatUrl?: string; notifyProblemsOnly?: boolean };

/** The addresses have no parser, since its error would print the secret. */
export function addAlertFlags(command: Command): Command {
  return command
    .option('--notify-url <url>', 'post each alert, without names, to this webhook of a chat or monitor')
    .option('--notify-problems-only', 'do not post that an analysis was submitted or has finished')
    .option('--no-notify-problems-only', 'post those too (the default)')
    .option('--heartbeat-url <url>', 'request this every minute while watching works');
}

/** Null when none was given. `none` stands for no address. */
export function remotePatchOf({
  notifyUrl,
  heartbeatUrl,
  notifyProblemsOnly,
}: AlertFlags): RemotePatch | null {
  if ((notifyUrl ?? heartbeatUrl ?? notifyProblemsOnly) === undefined) return null;
  const address = (text?: string) => (text === 'none' ? null : text?.trim());
  return {
    notifyUrl: address(notifyUrl),
    heartbeatUrl: address(heartbeatUrl),
    problemsOnly: notifyProblemsOnly,
  };
}
