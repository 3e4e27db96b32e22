import { retrying } from '../http/retry';
import type { Content } from './content';
import type { TransferContext } from './context';
import type { Lease } from './pool';
import { Presigned } from './presigned';
import { orRelease, sendLease } from './send';
import { postFile } from './storage';
import { confirmPiecesIn } from './unchanged';
import type { Upload } from './upload-store';

/**
 * Carries one submission's small files, each in one request. A "form" is the presigned POST (address and
 * fields) that the service issues for a file.
 */
export class SinglePartSender {
  /** For each file that waits for room and has no form yet, the way to ask for one. */
  private readonly formless = new Set<() => void>();
  private waiting = 0;
  private sending = 0;

  constructor(private readonly context: TransferContext) {}

  /** Each try asks for a new file id, since a form's address cannot be signed again. */
  async send(upload: Upload, content: Content, signal: AbortSignal): Promise<void> {
    const { context } = this;
    const { client, hasher, store, observer, clock } = context;
    const request = { filename: upload.remoteName, storage_region: context.storageRegion ?? undefined };
    const losses = { count: 0 };
    await observer.calm(signal);
    await retrying(
      async () => {
        const { lease, form } = await this.turn(
          content.size,
          () => client.initSinglePart(request, signal),
          signal,
        );
        try {
          const target = await orRelease(lease, form.take());
          await orRelease(lease, content.read(lease.buffer, 0));
          await orRelease(lease, confirmPiecesIn(context, content, lease.buffer));
          const digests = hasher.whole(lease.buffer);
          digests.catch(() => undefined);
          const md5 = async (): Promise<string> => (await digests).md5;
          await sendLease(context, { uploadId: upload.id, lease, md5, signal, losses }, async (sending) => {
            const { verified } = await postFile(context.transport, target, upload.remoteName, sending);
            const { sha256 } = await digests;
            store.markStored(upload.id, content, { fileId: target.fileId, sha256, verified });
          });
        } finally {
          this.sending--;
        }
      },
      { clock, signal, patience: 'endless', onWait: observer.retries() },
    );
  }

  /**
   * Waits for room in the pool. For each file being sent, one waiting file requests its form early. So forms
   * are ready in time at any speed, and a submission that is queued behind another requests none.
   */
  private async turn<T>(
    size: number,
    ask: () => Promise<T>,
    signal: AbortSignal,
  ): Promise<{ lease: Lease; form: Presigned<T> }> {
    const { pool, rank, clock } = this.context;
    let form: Presigned<T> | undefined;
    const askOnce = (): Presigned<T> => {
      this.formless.delete(askOnce);
      return (form ??= new Presigned(clock, ask));
    };
    this.formless.add(askOnce);
    this.waiting++;
    this.askAhead();
    const lease = await pool.acquire(size, rank, signal).finally(() => {
      this.formless.delete(askOnce);
      this.waiting--;
    });
    this.sending++;
    const own = askOnce();
    this.askAhead();
    return { lease, form: own };
  }

  private askAhead(): void {
    for (const ask of this.formless) {
      if (this.waiting - this.formless.size >= this.sending) return;
      ask();
    }
  }
}
