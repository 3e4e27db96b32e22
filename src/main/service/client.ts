import { z } from 'zod';
import type { MemberRole } from '../../shared/service/enums';
import * as requests from '../../shared/service/requests';
import * as responses from '../../shared/service/responses';
import type { Credit, Job, JobResults, Lab, User } from '../../shared/service/responses';
import type { Owner } from '../auth/auth';
import { createCaller, pathSegment, strictBody, type ApiAccess } from './call';
import { collectPages, type Listing, type Paging } from './paging';
import type { JobRequest, RemoteName } from './remote-name';

export { madeNoJob } from './call';

export type JobQuery = {
  ids?: readonly string[];
  owner_ids?: readonly string[];
  lab_ids?: readonly string[];
  user_provided_name?: RemoteName;
};
export type CreditQuery = {
  remaining_count_gt?: number;
  include_expired?: boolean;
  sort_dir?: 'asc' | 'desc';
  sort_by?: 'created' | 'expiration';
};
type NewUpload = requests.InitUploadRequest & { filename: RemoteName };
export type LabQuery = { role?: MemberRole };

/** One attempt a call, apart from a single repeat with a fresh token after a 401 or 403. */
export type ServiceClient = {
  me(signal?: AbortSignal): Promise<User>;
  initSinglePart(
    request: NewUpload,
    signal?: AbortSignal,
  ): Promise<{ fileId: string; url: string; fields: Record<string, string> }>;
  initMultipart(request: NewUpload, signal?: AbortSignal): Promise<{ fileId: string; uploadId: string }>;
  presignPart(request: requests.PresignPartRequest, signal?: AbortSignal): Promise<string>;
  completeMultipart(request: requests.CompleteUploadRequest, signal?: AbortSignal): Promise<void>;
  /** Gives the job's id. After a failure only `madeNoJob` says whether posting again is safe. */
  submitJob(request: JobRequest & { file_ids: string[] }, signal?: AbortSignal): Promise<string>;
  listJobs(query?: JobQuery & Paging, signal?: AbortSignal): Promise<Listing<Job>>;
  allJobs(query?: JobQuery, signal?: AbortSignal): Promise<Job[]>;
  jobResults(jobId: string, signal?: AbortSignal): Promise<JobResults>;
  downloadUrl(jobId: string, filename: string, signal?: AbortSignal): Promise<string>;
  listCredits(
    billingAccountId: string,
    query?: CreditQuery & Paging,
    signal?: AbortSignal,
  ): Promise<Listing<Credit>>;
  allCredits(billingAccountId: string, query?: CreditQuery, signal?: AbortSignal): Promise<Credit[]>;
  listLabs(query?: LabQuery & Paging, signal?: AbortSignal): Promise<Listing<Lab>>;
  allLabs(query?: LabQuery, signal?: AbortSignal): Promise<Lab[]>;
};

export type ClientFor = (owner: Owner) => ServiceClient;

/** Storage joins the parts before the service answers. */
const COMPLETE_STALL_MS = 10 * 60_000;
/** Keeps the address under the 4 kB that the strictest proxies allow. */
const IDS_PER_REQUEST = 50;

export function createClient(access: ApiAccess): ServiceClient {
  const call = createCaller(access);

  const client: ServiceClient = {
    me: (signal) =>
      call({ action: 'show your account', path: '/v1/users/me', reply: responses.user, signal }),

    async initSinglePart(request, signal) {
      const { id, presigned_storage_data: target } = await call({
        action: 'start an upload',
        path: '/v1/files/singlepart/init',
        body: strictBody(requests.initUploadRequest, request),
        reply: responses.singlePartTarget,
        signal,
      });
      return { fileId: id, url: target.url, fields: target.fields };
    },

    async initMultipart(request, signal) {
      const { id, presigned_storage_data: target } = await call({
        action: 'start an upload',
        path: '/v1/files/multipart/init',
        body: strictBody(requests.initUploadRequest, request),
        reply: responses.multipartTarget,
        signal,
      });
      return { fileId: id, uploadId: target.UploadId };
    },

    async presignPart(request, signal) {
      const { presigned_storage_data: target } = await call({
        action: 'continue an upload',
        path: '/v1/files/multipart/chunk',
        body: strictBody(requests.presignPartRequest, request),
        reply: responses.partTarget,
        aboutUpload: true,
        signal,
      });
      return typeof target === 'string' ? target : target.url;
    },

    async completeMultipart(request, signal) {
      await call({
        action: 'finish an upload',
        path: '/v1/files/multipart/complete',
        body: strictBody(requests.completeUploadRequest, request),
        reply: z.unknown(),
        aboutUpload: true,
        stallMs: COMPLETE_STALL_MS,
        signal,
      });
    },

    async submitJob(request, signal) {
      const { id } = await call({
        action: 'start the analysis',
        path: '/v1/jobs/',
        body: strictBody(requests.submitJobRequest, request),
        reply: responses.submittedJob,
        fileIds: request.file_ids,
        freshConnection: true,
        signal,
      });
      return id;
    },

    async listJobs({ ids, owner_ids, lab_ids, user_provided_name, ...paging } = {}, signal) {
      // An empty list cannot be written in a query, and leaving it out would ask for everything.
      if ([ids, owner_ids, lab_ids].some((list) => list?.length === 0)) return { items: [], hasMore: false };
      const page = await call({
        action: 'list analyses',
        path: '/v1/jobs/',
        query: { ids, owner_ids, lab_ids, user_provided_name, ...pageQuery(paging) },
        reply: responses.jobPage,
        signal,
      });
      return { items: page.job_runs, hasMore: page.has_more };
    },

    async allJobs(query = {}, signal) {
      const jobs = new Map<string, Job>();
      for (const ids of query.ids ? inBatches([...new Set(query.ids)]) : [undefined]) {
        const found = await collectPages((paging) => client.listJobs({ ...query, ids, ...paging }, signal));
        for (const job of found) jobs.set(job.id, job);
      }
      return [...jobs.values()];
    },

    async jobResults(jobId, signal) {
      return call({
        action: `show analysis ${jobId}`,
        path: `/v1/jobs/${pathSegment(jobId)}/results`,
        reply: responses.jobResults,
        signal,
      });
    },

    async downloadUrl(jobId, filename, signal) {
      const { url } = await call({
        action: 'hand over a result',
        path: `/v1/jobs/${pathSegment(jobId)}/results/download`,
        query: { filename },
        reply: responses.downloadTarget,
        signal,
      });
      return url;
    },

    async listCredits(billingAccountId, query = {}, signal) {
      const { remaining_count_gt, include_expired, sort_dir, sort_by } = query;
      const page = await call({
        action: 'list credits',
        path: `/v1/billing/${pathSegment(billingAccountId)}/credits/sample`,
        query: { remaining_count_gt, include_expired, sort_dir, sort_by, ...pageQuery(query) },
        reply: responses.creditPage,
        signal,
      });
      return { items: page.items, hasMore: page.has_more };
    },

    allCredits: (billingAccountId, query, signal) =>
      collectPages((paging) => client.listCredits(billingAccountId, { ...query, ...paging }, signal)),

    async listLabs(query = {}, signal) {
      const page = await call({
        action: 'list labs',
        path: '/v1/organization/membership',
        query: { role: query.role, ...pageQuery(query) },
        reply: responses.labPage,
        signal,
      });
      return { items: page.items, hasMore: page.has_more };
    },

    allLabs: (query, signal) => collectPages((paging) => client.listLabs({ ...query, ...paging }, signal)),
  };
  return client;
}

function pageQuery({ skip, limit }: Paging): Paging {
  return { skip, limit: limit === undefined ? undefined : Math.min(limit, requests.PAGE_LIMIT) };
}

function* inBatches(ids: readonly string[]): Generator<string[]> {
  for (let start = 0; start < ids.length; start += IDS_PER_REQUEST)
    yield ids.slice(start, start + IDS_PER_REQUEST);
}
