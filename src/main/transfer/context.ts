import type { RequestFailure, Transport } from '../http/transport';
import type { Hasher } from '../reads/hasher';
import type { ServiceClient } from '../service/client';
import type { Clock } from '../support/clock';
import type { Pool } from './pool';
import type { UploadStore } from './upload-store';

/** What all uploads share. */
export type TransferTools = {
  store: UploadStore;
  pool: Pool;
  hasher: Hasher;
  transport: Transport;
  clock: Clock;
};

/** How one submission's uploads report what they are doing. */
export type TransferObserver = {
  /** A positive count is bytes handed to the network; a negative one takes back those no longer in flight. */
  inFlight(uploadId: number, bytes: number): void;
  /** A listener for one request's retries. */
  retries(): (failure: RequestFailure | null) => void;
  /** Resolves when few enough requests are failing that starting another makes sense. */
  calm(signal: AbortSignal): Promise<void>;
};

/** What one submission's uploads share. */
export type TransferContext = TransferTools & {
  client: ServiceClient;
  storageRegion: string | null;
  rank: () => number;
  observer: TransferObserver;
  /** Is given the staged files of an upload that has been stored. */
  release: (stagedPaths: string[]) => Promise<void>;
  /** Throws when no more of the submission may leave. */
  beforeSending: () => Promise<void>;
};
