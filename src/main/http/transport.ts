import { Failure } from '../support/errors';

/** The rate limit. `take` waits for a turn, and gives how many of the wanted bytes may go now. */
export type Pace = { isLimited(): boolean; take(wanted: number): Promise<number> };

export type HttpRequest = {
  method: 'GET' | 'POST' | 'PUT';
  url: string;
  headers?: Record<string, string>;
  /** Sent in order, with a known length. */
  body?: readonly Uint8Array[];
  signal?: AbortSignal;
  /** Overrides how long the request may make no progress. */
  stallMs?: number;
  /** Multiplies the usual time. */
  stallScale?: number;
  /** On a new connection a failure to connect proves that nothing was sent. */
  freshConnection?: boolean;
  /** Called with each further count of body bytes handed to the network. */
  onProgress?: (bytes: number) => void;
  pace?: Pace;
};

export type HttpResponse = {
  status: number;
  /** Names are lower case. */
  headers: Record<string, string | undefined>;
  /** The bytes as they came, never inflated. Read it to the end, or leave the loop to drop the connection. */
  body: AsyncIterable<Uint8Array>;
  /** Its gzip was unpacked and packed anew, so these are not the bytes that storage has. */
  isRepacked?: boolean;
  /** It was repacked from a reply that marked no end: a cut in it would not show. */
  hidesCut?: boolean;
};

/** Carries every request. It never retries and never follows a redirect. */
export type Transport = {
  request(request: HttpRequest): Promise<HttpResponse>;
  close(): void;
};

/**
 * What to do about a failed request.
 *
 * - `offline`: the service was not reached; wait for as long as it takes.
 * - `busy`: it failed, stalled or asked for a pause; back off and go on trying.
 * - `expired`: the presigned address ran out; presign again.
 * - `damaged`: the bytes did not arrive whole; send them again, a few times.
 * - `denied`: storage refused the address; try one fresh address.
 * - `restart`: storage has lost the upload; begin the file again.
 * - `fatal`: trying again unchanged cannot help.
 */
export type RetryClass = 'offline' | 'busy' | 'expired' | 'damaged' | 'denied' | 'restart' | 'fatal';

type RequestFacts = {
  retry: RetryClass;
  /** The HTTP status, when there was a reply. */
  status?: number;
  retryAfterMs?: number;
  /** True only when it is certain that the request never left this machine. */
  neverSent?: boolean;
  /** The service refused a job for the stored files that it named. */
  aboutFiles?: boolean;
  /** Storage refused the parts' order or sizes, which would be the same if they were sent again. */
  aboutParts?: boolean;
};

export class RequestFailure extends Failure {
  constructor(
    code: string,
    message: string,
    readonly facts: RequestFacts,
  ) {
    super(code, message);
  }
}

/** Undefined for a reply that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch {
    return undefined;
  }
}

const TEXT_LIMIT = 64 * 1024 * 1024;

export async function readText(response: HttpResponse): Promise<string> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of response.body) {
    length += chunk.length;
    if (length > TEXT_LIMIT) {
      throw new RequestFailure(
        'reply-too-large',
        'The reply was far larger than any the service sends. Check the service address.',
        { retry: 'fatal' },
      );
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString('utf8');
}
