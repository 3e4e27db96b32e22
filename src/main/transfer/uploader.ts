import { SINGLE_PART_LIMIT } from '../../shared/service/requests';
import { RequestFailure } from '../http/transport';
import { forEachAtOnce } from '../support/concurrency';
import { Failure } from '../support/errors';
import type { Content } from './content';
import type { TransferContext } from './context';
import { MultipartUpload } from './multipart';
import { PART_SIZE } from './part-plan';
import { MAX_REQUESTS } from './pool';
import { SinglePartSender } from './single-part';

const RESTARTS = 2;
/** More than the pool takes, so that some always stand ready with their forms. */
const FILES_AT_ONCE = MAX_REQUESTS + 48;

/** Carries one submission's uploads to storage. */
export class Uploader {
  /** Multipart uploads that wait for more sources, kept so that their running SHA-256 need not start again. */
  private readonly growing = new Map<number, MultipartUpload>();
  private readonly small: SinglePartSender;

  constructor(
    private readonly context: TransferContext,
    private readonly submissionId: string,
  ) {
    this.small = new SinglePartSender(context);
  }

  /** Sends all that can be sent now. Call it again when sources have been added, checked or sealed. */
  async advance(signal: AbortSignal): Promise<void> {
    const ids = this.context.store.sendableIds(this.submissionId);
    await forEachAtOnce(ids, FILES_AT_ONCE, (id, laneSignal) => this.advanceOne(id, laneSignal), signal);
  }

  close(): void {
    for (const id of this.growing.keys()) this.forget(id);
  }

  private async advanceOne(id: number, signal: AbortSignal): Promise<void> {
    const { store } = this.context;
    for (let restarts = 0; ; restarts++) {
      const upload = store.get(id);
      // An upload that may still grow sends only full parts, so until then its sources need not be looked up.
      if (!upload.sealed && upload.size - upload.storedBytes < PART_SIZE) return;
      const content = store.contentOf(upload);
      try {
        if (content.size < SINGLE_PART_LIMIT && upload.multipartId === null) {
          if (!content.whole) return;
          if (content.pieces && content.size === 0) store.markEmptied(id);
          else await this.small.send(upload, content, signal);
          await this.release(content);
          return;
        }
        const multipart = this.growing.get(id) ?? new MultipartUpload(this.context, upload, content);
        this.growing.set(id, multipart);
        await multipart.advance(content, signal);
        if (!content.whole) return;
        this.forget(id);
        await this.release(content);
        return;
      } catch (error) {
        this.forget(id);
        if (!(error instanceof RequestFailure) || signal.aborted) throw error;
        const isLost =
          error.facts.retry === 'restart' ||
          (error.facts.status === 404 && store.get(id).multipartId !== null);
        if (isLost) store.restart(id);
        if (!isLost || restarts === RESTARTS) {
          const outlook = isLost ? 'this file starts afresh' : 'what was stored is kept';
          const message = `${content.pathAt(0)} could not be uploaded. ${error.message} Retry when that is put right; ${outlook}.`;
          throw new Failure('upload-failed', message, 'failed', { cause: error });
        }
      }
    }
  }

  private async release({ pieces }: Content): Promise<void> {
    if (pieces) await this.context.release(pieces.flatMap(({ stagedPath }) => stagedPath ?? []));
  }

  private forget(id: number): void {
    this.growing.get(id)?.discard();
    this.growing.delete(id);
  }
}
