/** What a preparing thread does. Any thread can pack a batch, but a reading stays in the thread that began it. */
import { receiveMessageOnPort, type MessagePort } from 'node:worker_threads';
import type { Problem } from '../../../shared/problem';
import type { ReadsReport } from '../../reads/report';
import { Failure, messageOf, systemCode } from '../../support/errors';
import { HostJudge } from '../host/judge';
import { loadTable, type HostTable } from '../host/table';
import { BadReads } from './bad-reads';
import type { Batch } from './batch';
import { pack, type Packed, type Packing } from './pack';
import { previewOf, type HeaderPreview, type PreviewRequest } from './preview';
import { Reading, type Filled } from './reading';

export type Tasks = {
  /** The table goes straight from thread to thread: the main one would hold its memory until it collected garbage. */
  load: { input: { path: string; to: MessagePort[] }; output: null };
  adopt: { input: MessagePort; output: null };
  open: { input: { reading: number; paths: readonly string[] }; output: null };
  /** Null once the reading has ended. */
  fill: { input: { reading: number; spares: ArrayBuffer[] }; output: Filled | null };
  close: { input: number; output: null };
  pack: {
    input: { batches: Batch[]; packing: Packing; removesHost: boolean };
    output: { packed: Packed; spares: ArrayBuffer[] };
  };
  preview: { input: PreviewRequest; output: HeaderPreview };
};
export type TaskName = keyof Tasks;
export type Task<N extends TaskName> = { id: number; name: N; input: Tasks[N]['input'] };
/** An error loses its class and its code on the way between threads. */
export type Trouble =
  | { problem: Problem; report: ReadsReport | null }
  | { message: string; code: string | undefined; isFailure: boolean };
export type Answer = { id: number } & ({ output: unknown } | { trouble: Trouble });

const readings = new Map<number, Reading>();
let judge: HostJudge | null = null;

function close(reading: number): null {
  readings.get(reading)?.close();
  readings.delete(reading);
  return null;
}

/** Memory that is added to `moved` goes with the answer, and is not copied. */
type Handler<N extends TaskName> = (
  input: Tasks[N]['input'],
  moved: ArrayBuffer[],
) => Tasks[N]['output'] | Promise<Tasks[N]['output']>;

const HANDLERS: { [N in TaskName]: Handler<N> } = {
  async load({ path, to }) {
    const table = await loadTable(path);
    for (const port of to) port.postMessage(table);
    judge = new HostJudge(table);
    return null;
  },
  adopt(port) {
    judge = new HostJudge(receiveMessageOnPort(port)?.message as HostTable);
    port.close();
    return null;
  },
  open({ reading, paths }) {
    readings.set(reading, new Reading(paths));
    return null;
  },
  fill({ reading, spares }, moved) {
    let filled: Filled | undefined;
    try {
      filled = readings.get(reading)?.fill(spares);
      moved.push(...(filled?.batches.map(({ memory }) => memory) ?? []));
      return filled ?? null;
    } finally {
      if (filled?.checked !== null) close(reading);
    }
  },
  close,
  pack({ batches, packing, removesHost }, moved) {
    if (removesHost && !judge) throw new Error('The host index is not loaded.');
    const packed = pack(batches, packing, removesHost ? judge : null);
    moved.push(...batches.map(({ memory }) => memory));
    return { packed, spares: moved };
  },
  preview: previewOf,
};

function troubleOf(error: unknown): Trouble {
  return error instanceof BadReads
    ? { problem: error.problem, report: error.report }
    : { message: messageOf(error), code: systemCode(error), isFailure: error instanceof Failure };
}

export function servePreparing(port: MessagePort): void {
  async function answer<N extends TaskName>({ id, name, input }: Task<N>): Promise<void> {
    try {
      const moved: ArrayBuffer[] = [];
      const output = await HANDLERS[name](input, moved);
      port.postMessage({ id, output } satisfies Answer, moved);
    } catch (error) {
      port.postMessage({ id, trouble: troubleOf(error) } satisfies Answer);
    }
  }
  port.on('message', (task: Task<TaskName>) => void answer(task));
}
