import { getRequestListener } from '@hono/node-server';
import type { RequestListener } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { JobStatus } from '../shared/service/enums';
import type { SubmitJobRequest } from '../shared/service/requests';
import type { Lab } from '../shared/service/responses';
import { createAccounts } from './accounts';
import { sha256Of } from './analysis/measure';
import type { Output } from './analysis/outputs';
import { createApiApp } from './api/api-app';
import { createAuthApp } from './auth/auth-app';
import { CLIENT_ID, createTokens } from './auth/tokens';
import { createFiles } from './files';
import { startJobRunner } from './jobs/job-runner';
import { createJobTable, type JobTable } from './jobs/job-table';
import { listen, registerRedirectUri } from './listen';
import { DEFAULTS, type PracticeOptions } from './options';
import { seedCredits } from './seed/credits';
import { LABS } from './seed/labs';
import { seedPastJobs } from './seed/past-jobs';
import { USERS } from './seed/users';
import { openDiskStorage } from './storage/disk-storage';
import type { Storage } from './storage/storage';
import { openStore } from './store';

export type ReceivedJob = {
  id: string;
  name: string | null;
  ownerId: string;
  status: JobStatus;
  request: SubmitJobRequest;
  inputs: { filename: string; size: number; sha256: string }[];
};

export type Practice = {
  profile: { baseUrl: string; authUrl: string; clientId: string; redirectUri: string };
  /** Where the disk storage itself listens. */
  storageUrl: string;
  /** Every job, oldest first, with checksums of the stored bytes. */
  jobs(): Promise<ReceivedJob[]>;
  /** The stored bytes of a job's inputs, by file name. */
  inputsOf(id: string): Promise<Map<string, Buffer>>;
  /** Puts a job in a state and leaves it there. */
  setJobStatus(id: string, status: JobStatus): Promise<void>;
  /** Ends a job successfully with these outputs. */
  setJobOutputs(id: string, outputs: Output[]): Promise<void>;
  replaceLabs(labs: Lab[]): void;
  /** Ends every refresh token and access token. */
  revokeSignIns(): void;
  expireAccessTokens(): void;
  /** What a storage lifecycle rule does to multipart uploads after some days. */
  dropUnfinishedUploads(): Promise<void>;
  close(): Promise<void>;
};

type Closable = { close(): Promise<void> | void };

export async function startPractice(options: PracticeOptions): Promise<Practice> {
  const opened: Closable[] = [];
  async function closeAll(): Promise<void> {
    for (const resource of opened.splice(0).reverse()) await resource.close();
  }
  try {
    const service = await assemble(options, (resource) => {
      opened.push(resource);
      return resource;
    });
    let closing: Promise<void> | undefined;
    return { ...service, close: () => (closing ??= closeAll()) };
  } catch (error) {
    await closeAll();
    throw error;
  }
}

async function assemble(
  options: PracticeOptions,
  own: <T extends Closable>(resource: T) => T,
): Promise<Omit<Practice, 'close'>> {
  const store = own(openStore(options.dir));
  const { port, pickPort } = options;
  const apiServer = own(await listen(store, 'api', { port, pickPort }));
  const authServer = own(await listen(store, 'auth', { pickPort }));
  const storageServer = own(await listen(store, 'storage', { pickPort }));
  const redirectUri = await registerRedirectUri(store, { pickPort });

  const { publicStorageUrl = storageServer.url } = options;
  const publicUrl =
    typeof publicStorageUrl === 'string' ? publicStorageUrl : await publicStorageUrl(storageServer.url);
  const disk = openDiskStorage(store, join(options.dir, 'storage'), publicUrl);
  const storage = options.storage ?? disk.storage;

  const { users = USERS, labs = LABS, credits = seedCredits() } = options;
  const accounts = createAccounts(store, { users, labs, credits });
  const tokens = createTokens(store, options.accessTokenSeconds ?? DEFAULTS.accessTokenSeconds);
  const files = createFiles(store, storage);
  const jobs = createJobTable(store);
  seedPastJobs(store, labs, options.pastJobs ?? 0);
  const runner = own(
    startJobRunner(jobs, storage, options.jobStepMs ?? DEFAULTS.jobStepMs, {
      readBytes: options.analyse ?? true,
      sampleKey: options.metadataSampleKey ?? DEFAULTS.metadataSampleKey,
    }),
  );

  const api = createApiApp({
    baseUrl: apiServer.url,
    addressSeconds: options.addressSeconds ?? DEFAULTS.addressSeconds,
    verifyToken: options.verifyToken ?? ((token) => tokens.userOfAccessToken(token)),
    accounts,
    files,
    jobs,
    runner,
    storage,
  });
  apiServer.serve(handlerOf(api));
  authServer.serve(
    handlerOf(createAuthApp({ accounts, tokens, redirectUri, rotate: options.rotateRefreshTokens ?? false })),
  );
  storageServer.serve(disk.handler);

  const checksums = new Map<string, string>();
  return {
    profile: { baseUrl: apiServer.url, authUrl: authServer.url, clientId: CLIENT_ID, redirectUri },
    storageUrl: storageServer.url,
    jobs: () => receivedJobs(jobs, storage, checksums),
    inputsOf: async (id) => {
      const inputs = new Map<string, Buffer>();
      for (const { key, filename } of jobs.details(id).inputs)
        inputs.set(filename, await buffer(storage.read(key)));
      return inputs;
    },
    setJobStatus: (id, status) => runner.setStatus(id, status),
    setJobOutputs: (id, outputs) => runner.setOutputs(id, outputs),
    replaceLabs: (next) => {
      accounts.replaceLabs(next);
    },
    revokeSignIns: () => {
      tokens.revokeAll();
    },
    expireAccessTokens: tokens.expireAccessTokens,
    dropUnfinishedUploads: () => files.dropUnfinished(),
  };
}

function handlerOf(app: { fetch: (request: Request) => Response | Promise<Response> }): RequestListener {
  // The service shares its process with the app, whose Request and Response must stay Node's own.
  const handle = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  return (request, response) => void handle(request, response);
}

async function receivedJobs(
  jobs: JobTable,
  storage: Storage,
  checksums: Map<string, string>,
): Promise<ReceivedJob[]> {
  const received: ReceivedJob[] = [];
  for (const job of jobs.all()) {
    const details = jobs.details(job.id);
    const inputs: ReceivedJob['inputs'] = [];
    for (const { key, filename, size } of details.inputs) {
      const sha256 = checksums.get(key) ?? (await sha256Of(storage.read(key)));
      checksums.set(key, sha256);
      inputs.push({ filename, size, sha256 });
    }
    received.push({
      id: job.id,
      name: job.user_provided_name,
      ownerId: job.owner_id,
      status: job.job_status,
      request: details.request,
      inputs,
    });
  }
  return received;
}
