import type { z } from 'zod';
import { CHANNELS, type Channel, type IpcError, type Reply, type Result } from '../../../shared/ipc';
import { RepeatFailure } from '../../submissions/failures';
import { Failure, messageOf, systemCode } from '../../support/errors';
import { redact, type Log } from '../../support/log';

type Parsed = { [C in Channel]: z.output<(typeof CHANNELS)[C]> };
type Answer<T> = [T] extends [undefined] ? void | Promise<void> : T | Promise<T>;

export type Handlers = { [C in Channel]: (args: Parsed[C]) => Answer<Reply<C>> };
/** The handlers of one feature, such as `HandlersOf<'queue'>`. */
export type HandlersOf<Feature extends string> = Pick<Handlers, Extract<Channel, `${Feature}:${string}`>>;

const SCHEMAS: { [C in Channel]: z.ZodType<Parsed[C]> } = CHANNELS;

/** Checks a request from the window against the contract and runs it. It never throws. */
export async function dispatch(
  handlers: Handlers,
  log: Log,
  channel: unknown,
  args: unknown,
): Promise<Result<unknown>> {
  if (!isChannel(channel))
    return { ok: false, error: { code: 'unknown-channel', message: 'There is no such request.' } };
  try {
    return { ok: true, value: await run(handlers, channel, args) };
  } catch (error) {
    if (!(error instanceof Failure))
      log.error('A request from the window failed', { channel, ...traceOf(error) });
    return { ok: false, error: errorForWindow(error) };
  }
}

export function errorForWindow(error: unknown): IpcError {
  if (error instanceof RepeatFailure)
    return { code: error.code, message: error.message, question: error.question };
  if (error instanceof Failure) return { code: error.code, message: redact(error.message) };
  return { code: 'unexpected', message: `Readlift met an unexpected error: ${redact(messageOf(error))}` };
}

/** What the log may hold of an error: where it arose, but not its message, which can name a sample. */
export function traceOf(error: unknown): { error: string; at?: string } {
  if (!(error instanceof Error)) return { error: typeof error };
  const frames = (error.stack ?? '').split('\n').filter((line) => line.startsWith('    at '));
  return { error: systemCode(error) ?? error.name, at: frames.map((line) => line.trim()).join(' ') };
}

function isChannel(channel: unknown): channel is Channel {
  return typeof channel === 'string' && Object.hasOwn(CHANNELS, channel);
}

function run<C extends Channel>(handlers: Pick<Handlers, C>, channel: C, args: unknown): unknown {
  const parsed = SCHEMAS[channel].safeParse(args);
  if (parsed.success) return handlers[channel](parsed.data);
  const faults = parsed.error.issues
    .slice(0, 3)
    .map(({ path, message }) => [...path.slice(-1), message].join(': '));
  throw new Failure('bad-arguments', `That could not be accepted (${faults.join('; ')}).`, 'input');
}
