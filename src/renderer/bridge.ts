import type { ArgsTuple, Bridge, Channel, IpcError, Reply } from '../shared/ipc';

declare const readlift: Bridge;

export const bridge = readlift;

/** A request that the main process answered with an error. */
export class Refusal extends Error {
  readonly code: string;
  readonly question: IpcError['question'];

  constructor({ code, message, question }: IpcError) {
    super(message);
    this.code = code;
    this.question = question;
  }
}

export async function call<C extends Channel>(channel: C, ...args: ArgsTuple<C>): Promise<Reply<C>> {
  const result = await bridge.invoke(channel, ...args);
  if (!result.ok) throw new Refusal(result.error);
  return result.value;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
