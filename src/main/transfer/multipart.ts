import { retrying } from '../http/retry';
import type { HashStream, Md5 } from '../reads/hasher';
import { TaskGroup } from '../support/concurrency';
import { Failure } from '../support/errors';
import { completeMultipart, listParts } from './complete';
import type { Content } from './content';
import type { TransferContext } from './context';
import { MAX_PARTS, partRange, partSizeFor, type PartRange } from './part-plan';
import type { Lease } from './pool';
import { Presigned } from './presigned';
import { orRelease, sendLease } from './send';
import { putPart } from './storage';
import { confirmPieces, confirmUnchanged } from './unchanged';
import type { Upload } from './upload-store';

type Target = { file_id: string; upload_id: string };

/** One file's way to storage in parts. They are read in order, for the SHA-256, and sent side by side. */
export class MultipartUpload {
  private readonly hash: HashStream;
  private readonly partSize: number | null;
  private target: Target | null;
  private nextPart = 1;
  /** Settles once the part that is being read, if any, has been handed to the hasher. */
  private reading: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly context: TransferContext,
    private readonly upload: Upload,
    content: Content,
  ) {
    const { fileId, multipartId } = upload;
    this.hash = context.hasher.stream();
    this.target =
      fileId !== null && multipartId !== null ? { file_id: fileId, upload_id: multipartId } : null;
    const newPartSize = content.whole ? partSizeFor(content.size) : null;
    this.partSize = this.target ? upload.partSize : newPartSize;
  }

  /** Sends as much as the content allows, and completes the upload once the content is whole. */
  async advance(content: Content, signal: AbortSignal): Promise<void> {
    const group = new TaskGroup(signal);
    group.add(this.readParts(content, group));
    await group.finish();
    if (!content.whole) return;

    const { store } = this.context;
    const sha256 = await this.hash.finish();
    await confirmPieces(this.context, content, sha256, signal);
    await confirmUnchanged(this.context, this.upload.id, content, sha256, signal);
    const target = await this.begin(signal);
    const parts = store.parts(this.upload.id);
    await completeMultipart(this.context, { ...target, parts: listParts(parts, content.size) }, signal);
    const verified = parts.every((part) => part.verified);
    store.markStored(this.upload.id, content, { fileId: target.file_id, sha256, verified });
  }

  discard(): void {
    this.hash.discard();
  }

  private async readParts(content: Content, group: TaskGroup): Promise<void> {
    const { pool, rank, store, observer } = this.context;
    const { signal } = group;
    const storedMd5s = new Map(store.parts(this.upload.id).map(({ number, md5 }) => [number, md5]));
    for (; ; this.nextPart++) {
      const range = partRange(this.nextPart, this.partSize, content);
      if (!range) return;
      if (range.number > MAX_PARTS) {
        throw new Failure(
          'file-too-large',
          `${this.upload.remoteName} has grown too large to be joined. Send its files without joining them.`,
        );
      }
      await observer.calm(signal);
      const storedMd5 = storedMd5s.get(range.number);
      // Wait for room in the pool before asking for an upload id, so that a queued file creates nothing at
      // the service.
      if (!this.target) (await pool.acquire(range.length, rank, signal)).release();
      const target = await this.begin(signal);
      const presigned = storedMd5 === undefined ? this.presign(target, range, signal) : null;
      const lease = await pool.acquire(
        range.length,
        rank,
        signal,
        Math.ceil((content.size - range.offset) / range.length),
      );
      const md5 = await this.read(content, range, lease);
      // MD5s are computed several parts at a time. No part follows the last, so start its MD5 now.
      if (!partRange(range.number + 1, this.partSize, content)) md5().catch(() => undefined);
      if (presigned) {
        group.add(this.sendPart(content, target, range, { lease, md5, presigned }, signal));
      } else {
        const found = await md5().finally(() => {
          lease.release();
        });
        if (found !== storedMd5) throw this.changed(content, range);
      }
    }
  }

  private async read(content: Content, range: PartRange, lease: Lease): Promise<Md5> {
    const read = orRelease(lease, content.read(lease.buffer, range.offset)).then(() =>
      this.hash.updateWithMd5(lease.buffer),
    );
    this.reading = read.catch(() => undefined);
    const md5 = await read;
    // Asking for the MD5 first waits for any part that is being read, since parts are cheaper to hash
    // together.
    return () => this.reading.then(md5);
  }

  /** A retry gives its room back while it waits, then signs and reads the part afresh. */
  private async sendPart(
    content: Content,
    target: Target,
    range: PartRange,
    first: { lease: Lease; md5: Md5; presigned: Presigned<string> },
    signal: AbortSignal,
  ): Promise<void> {
    const { context } = this;
    const { pool, hasher, store, observer, clock } = context;
    const { md5 } = first;
    const losses = { count: 0 };
    const send = (lease: Lease, url: Promise<string>): Promise<void> =>
      sendLease(context, { uploadId: this.upload.id, lease, md5, signal, losses }, async (sending) => {
        const { etag, verified } = await putPart(context.transport, await url, sending);
        store.savePart(this.upload.id, target.upload_id, { ...range, md5: await md5(), etag, verified });
      });

    let firstTry: Promise<void> | null = send(first.lease, first.presigned.take());
    await firstTry.catch(() => undefined);
    await retrying(
      async () => {
        const tried = firstTry;
        firstTry = null;
        if (tried) return tried;
        const lease = await pool.acquire(range.length, context.rank, signal);
        const url = this.presign(target, range, signal).take();
        await orRelease(
          lease,
          url.then(async () => {
            await content.read(lease.buffer, range.offset);
            if ((await hasher.md5(lease.buffer)) !== (await md5())) throw content.changedAt(range.offset);
          }),
        );
        return send(lease, url);
      },
      { clock, signal, patience: 'endless', onWait: observer.retries() },
    );
  }

  private presign(target: Target, { number }: PartRange, signal: AbortSignal): Presigned<string> {
    const { client, clock } = this.context;
    return new Presigned(clock, () => client.presignPart({ ...target, part_number: number }, signal));
  }

  private async begin(signal: AbortSignal): Promise<Target> {
    if (this.target) return this.target;
    const { client, store, clock, observer, storageRegion } = this.context;
    const request = { filename: this.upload.remoteName, storage_region: storageRegion ?? undefined };
    const { fileId, uploadId } = await retrying(() => client.initMultipart(request, signal), {
      clock,
      signal,
      patience: 'endless',
      onWait: observer.retries(),
    });
    store.beginMultipart(this.upload.id, { fileId, multipartId: uploadId, partSize: this.partSize });
    return (this.target = { file_id: fileId, upload_id: uploadId });
  }

  private changed(content: Content, range: PartRange): Failure {
    if (content.pieces) this.context.store.restart(this.upload.id);
    else this.context.store.forgetContent(this.upload.id);
    return content.changedAt(range.offset);
  }
}
