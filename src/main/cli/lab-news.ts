import type { Engine } from '../engine';
import type { Invocation } from './invocation';

/**
 * Reads the other workstations' news before a command shows names or history. An unreachable lab folder fails no
 * command.
 */
export async function hearFromLab({ output }: Invocation, { labNews }: Engine): Promise<void> {
  const lack = await labNews.catchUp();
  if (lack !== null) output.note(`What other workstations sent is shown as last known. ${lack}`);
}

/** Writes this workstation's news to the lab folder. If that fails, the next command or the app does it. */
export async function tellLab({ labNews }: Engine): Promise<void> {
  await labNews.catchUp().catch(() => undefined);
}
