import { Worker } from 'node:worker_threads';
import type { HashRequest } from './hash-worker';
import { MD5_LANES } from './md5-lanes';

/** A part's MD5. Asking for it has it worked out at once, if it had been put off. */
export type Md5 = () => Promise<string>;

/** One file's SHA-256, fed in order. */
export type HashStream = {
  update(bytes: Uint8Array): Promise<void>;
  /** Also gives these bytes' MD5, which is put off until it is asked for or can be worked out with others, at half the cost. */
  updateWithMd5(bytes: Uint8Array): Md5;
  finish(): Promise<string>;
  discard(): void;
};

/** A thread holds about 10 MB, and a watcher may have nothing to send for hours. */
const IDLE_MS = 5000;

/** Parts whose MD5s are worked out together. */
type Batch = { parts: Uint8Array[]; digests: Promise<string[]> | null };

/** Hashes off the main thread, MD5 beside SHA-256. The bytes must be in shared memory, and stay untouched until their promise settles. */
export class Hasher {
  private readonly md5s: HashThread;
  private readonly sha256s: HashThread;
  private lastStream = 0;
  private gathering: Batch | null = null;

  constructor(workerPath: string) {
    this.md5s = new HashThread(workerPath);
    this.sha256s = new HashThread(workerPath);
  }

  md5(bytes: Uint8Array): Promise<string> {
    return this.md5s.ask(null, [bytes]).then(digestAt(0));
  }

  /** For a small file, in one message: its messages cost more than its hashing. */
  async whole(bytes: Uint8Array): Promise<{ md5: string; sha256: string }> {
    const digests = await this.md5s.ask('whole', [bytes]);
    return { md5: digestAt(0)(digests), sha256: digestAt(1)(digests) };
  }

  stream(): HashStream {
    const stream = ++this.lastStream;
    const { deaths } = this.sha256s;
    let isOpen = false;
    const feed = (parts: Uint8Array[]): Promise<string[]> => {
      isOpen = parts.length > 0;
      // A thread that died took the stream's state with it.
      return deaths === this.sha256s.deaths
        ? this.sha256s.ask(stream, parts)
        : Promise.reject(new Error('Hashing was interrupted.'));
    };
    return {
      update: async (bytes) => {
        await feed([bytes]);
      },
      updateWithMd5: (bytes) => {
        const [md5, fed] = [this.gather(bytes), feed([bytes])];
        // A failure is met by whoever asks for the MD5.
        fed.catch(() => undefined);
        return async () => (await Promise.all([md5(), fed]))[0];
      },
      finish: () => feed([]).then(digestAt(0)),
      discard: () => {
        if (isOpen) feed([]).catch(() => undefined);
      },
    };
  }

  async close(): Promise<void> {
    await Promise.all([this.md5s.close(), this.sha256s.close()]);
  }

  private gather(bytes: Uint8Array): Md5 {
    const { gathering } = this;
    const canJoin = gathering?.digests === null && gathering.parts[0]?.buffer === bytes.buffer;
    const batch: Batch = (this.gathering = canJoin ? gathering : { parts: [], digests: null });
    const begin = (): Promise<string[]> => (batch.digests ??= this.md5s.ask(null, batch.parts));
    const index = batch.parts.push(bytes) - 1;
    if (batch.parts.length === MD5_LANES) begin().catch(() => undefined);
    return () => begin().then(digestAt(index));
  }
}

function digestAt(index: number): (digests: string[]) => string {
  return (digests) => {
    const digest = digests[index];
    if (digest === undefined) throw new Error('The hashing thread gave no digest.');
    return digest;
  };
}

class HashThread {
  deaths = 0;
  private worker: Worker | null = null;
  private memory: ArrayBufferLike | null = null;
  private idleTimer: NodeJS.Timeout | undefined;
  /** The thread holds their state, so it must stay for them. */
  private readonly openStreams = new Set<number>();
  private readonly waiting: { resolve(digests: string[]): void; reject(error: Error): void }[] = [];

  constructor(private readonly workerPath: string) {}

  /** The parts must share one memory. */
  ask(stream: HashRequest['stream'], parts: readonly Uint8Array[]): Promise<string[]> {
    const request: HashRequest = {
      stream,
      spans: parts.map(({ byteOffset, length }) => [byteOffset, length]),
    };
    const [bytes] = parts;
    if (bytes && bytes.buffer !== this.memory) request.memory = this.memory = bytes.buffer;
    if (typeof stream === 'number' && bytes) this.openStreams.add(stream);
    else if (typeof stream === 'number') this.openStreams.delete(stream);
    clearTimeout(this.idleTimer);
    const worker = (this.worker ??= this.start());
    worker.ref();
    worker.postMessage(request);
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
  }

  async close(): Promise<void> {
    await this.worker?.terminate();
  }

  private start(): Worker {
    const worker = new Worker(this.workerPath, {
      workerData: 'hash',
      resourceLimits: { maxYoungGenerationSizeMb: 2 },
    });
    const retire = (): void => {
      if (this.worker === worker) this.worker = this.memory = null;
      void worker.terminate();
    };
    let cause = new Error('The hashing thread ended.');
    worker.on('message', (digests: string[]) => {
      this.waiting.shift()?.resolve(digests);
      if (this.waiting.length > 0) return;
      worker.unref();
      if (this.openStreams.size === 0) this.idleTimer = setTimeout(retire, IDLE_MS).unref();
    });
    worker.on('error', (error) => (cause = error));
    worker.on('exit', () => {
      if (this.worker !== worker) return;
      this.worker = this.memory = null;
      this.openStreams.clear();
      this.deaths++;
      for (const request of this.waiting.splice(0)) request.reject(cause);
    });
    return worker;
  }
}
