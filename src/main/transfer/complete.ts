import type { CompleteUploadRequest } from '../../shared/service/requests';
import { retrying } from '../http/retry';
import { RequestFailure } from '../http/transport';
import type { TransferContext } from './context';
import type { StoredPart } from './upload-store';

const UNCLEAR_TRIES = 4;

/** S3 joins whatever it is given, gaps and all, so the parts must be shown to cover the content. */
export function listParts(parts: readonly StoredPart[], size: number): CompleteUploadRequest['parts'] {
  let offset = 0;
  for (const [index, part] of parts.entries()) {
    if (part.number !== index + 1 || part.offset !== offset) break;
    offset += part.length;
  }
  if (offset !== size) {
    throw new RequestFailure('parts-missing', 'The stored parts do not add up to the file.', {
      retry: 'restart',
    });
  }
  return parts.map(({ etag, number }) => ({ ETag: etag, PartNumber: number }));
}

/** A repeat of a `complete` that did work may be refused, or come back as a bare 500. Then the file is sent afresh. */
export async function completeMultipart(
  { client, clock, observer }: TransferContext,
  request: CompleteUploadRequest,
  signal: AbortSignal,
): Promise<void> {
  let unclear = 0;
  await retrying(
    async () => {
      try {
        await client.completeMultipart(request, signal);
      } catch (error) {
        if (!(error instanceof RequestFailure)) throw error;
        const { status = 0, aboutParts } = error.facts;
        const giveUp = (retry: 'restart' | 'fatal'): RequestFailure =>
          new RequestFailure(error.code, error.message, { retry, status });
        if (aboutParts) throw giveUp('fatal');
        if ([400, 404, 409, 410].includes(status)) throw giveUp('restart');
        if (status !== 500) throw error;
        // When the whole service is failing, this throws and the stored parts are kept.
        await client.me(signal);
        throw ++unclear < UNCLEAR_TRIES ? error : giveUp('restart');
      }
    },
    { clock, signal, patience: 'endless', onWait: observer.retries() },
  );
}
