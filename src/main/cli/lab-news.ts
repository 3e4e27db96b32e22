import type { Engine } from '../engine';
import type { Invocation } from './invocation';

/** Before a command shows names or history. A lab folder that is away fails no command. */
export async function hearFromLab({ output }: Invocation, { labNews }: Engine): Promise<void> {
  const lack = await labNews.catchUp();
  if (lack !== null) output.note(`What other workstations sent is shown as last known. ${lack}`);
}

/** What cannot be told now stays owed, and the next command or the app tells it. */
export async function tellLab({ labNews }: Engine): Promise<void> {
  await labNews.catchUp().catch(() => undefined);
}
