import { setImmediate, setTimeout } from 'node:timers/promises';
import type { JobFilter, JobListRequest, JobScan, JobScanRequest, Named, Staleness } from '../../shared/jobs';
import { hasFailed } from '../../shared/service/enums';
import type { Job, JobResults } from '../../shared/service/responses';
import type { Owner } from '../auth/auth';
import { retrying } from '../http/retry';
import { RequestFailure } from '../http/transport';
import { codesOf, withLocalNames } from '../samples/coded-names';
import type { JobQuery } from '../service/client';
import { uncoded } from '../service/remote-name';
import { Chore } from '../support/chore';
import { Failure, needsSignIn } from '../support/errors';
import { downloadOutputs } from './download';
import { DownloadRecords } from './download-records';
import { leaveNotices } from './folder-notices';
import { JobCache } from './job-cache';
import { Lifetime } from './lifetime';
import { originOf } from './origin';
import { Poller } from './poller';
import { fetchPreview } from './preview';
import { recheckDue } from './rechecks';
import { scanJobs, type JobPage } from './scan';
import { Statuses } from './statuses';
import type { AskOptions, JobPorts, Jobs, ReadOptions, WaitOptions } from './types';
import { pollUntilEnded } from './wait';

export type { DownloadOptions, Jobs } from './types';

/** How often to look for daily checks that have come due. */
const RECHECK_EVERY_MS = 10 * 60_000;
/** A share that hangs does not keep a command from ending. */
const LAST_NOTICES_MS = 5000;

export function createJobs(ports: JobPorts): Jobs {
  const { ledger, clientFor, clock, log } = ports;
  const cache = new JobCache(ledger);
  const records = new DownloadRecords(ledger, clock);
  const statuses = new Statuses(ledger, cache);
  const lifetime = new Lifetime();
  const poller = new Poller(pollOnce, clock);
  const rechecking = new Chore(
    { name: 'Checking finished analyses', everyMs: RECHECK_EVERY_MS, log },
    async (signal) => {
      // What was withdrawn while Readlift was off is found at its start.
      await recheck(signal, hasCaughtUp ? undefined : 0);
      hasCaughtUp = true;
    },
  );
  let hasCaughtUp = false;
  let noticing = Promise.resolve();
  let polling = false;
  statuses.changed.on(({ status }) => {
    if (hasFailed(status)) leaveNoticesSoon();
  });
  statuses.stirred.on(() => {
    poller.hurry();
  });

  /** Also in a command that does not keep running. It waits for the caller's transaction to end. */
  function leaveNoticesSoon(): void {
    noticing = noticing
      .then(() => setImmediate())
      .then(() => lifetime.run(undefined, (signal) => leaveNotices(ports, { signal })))
      .catch(() => undefined);
  }

  async function fetchAll(owner: Owner, query: JobQuery, signal: AbortSignal): Promise<Job[]> {
    const remember = statuses.expect(owner, 'listing');
    const found = await clientFor(owner).allJobs(query, signal);
    remember(found);
    return found;
  }

  async function fetchPage(owner: Owner, request: JobListRequest, signal: AbortSignal): Promise<JobPage> {
    const remember = statuses.expect(owner, 'listing');
    const items = new Map<string, Job>();
    const end = request.offset + request.limit;
    let hasMore = true;
    let skip = request.offset;
    // The service may give fewer at a time than were asked for.
    while (hasMore && skip < end) {
      const page = await clientFor(owner).listJobs(
        { ...queryFor(owner, request), skip, limit: end - skip },
        signal,
      );
      for (const job of page.items) items.set(job.id, job);
      skip += page.items.length;
      hasMore = page.hasMore && page.items.length > 0;
    }
    remember([...items.values()]);
    return { items: withLocalNames(ledger, [...items.values()]), hasMore, next: skip };
  }

  async function fetchResults(owner: Owner, jobId: string, signal: AbortSignal): Promise<Named<JobResults>> {
    const remember = statuses.expect(owner, 'results');
    const results = await clientFor(owner).jobResults(jobId, signal);
    remember([results]);
    return named(results);
  }

  const named = (results: JobResults): Named<JobResults> => withLocalNames(ledger, [results])[0] ?? results;

  /** Where names are coded, whatever is typed may be part of one. So it is matched here, and never sent. */
  function divide<T extends JobFilter>(
    filter: T,
  ): { asked: T; hasName: ((job: Named<Job>) => boolean) | null } {
    if (!filter.name || !ports.codesNames()) return { asked: filter, hasName: null };
    const wanted = folded(filter.name);
    return {
      asked: { ...filter, name: undefined },
      hasName: (job) =>
        [job.localName, job.user_provided_name].some((name) => folded(name ?? '').includes(wanted)),
    };
  }

  async function pollOnce(signal: AbortSignal): Promise<unknown[]> {
    const failures: unknown[] = [];
    const note = (error: unknown): void => {
      if (signal.aborted || needsSignIn(error)) return;
      failures.push(error);
      log.warn('Could not ask after jobs', { code: error instanceof Failure ? error.code : 'unexpected' });
    };
    try {
      await Promise.all(
        statuses.liveByOwner().map(({ owner, ids }) => fetchAll(owner, { ids }, signal).catch(note)),
      );
    } catch (error) {
      note(error);
    }
    return failures;
  }

  async function recheck(signal: AbortSignal, everyMs?: number): Promise<void> {
    const failures = await recheckDue(ports, (owner, ids) => fetchAll(owner, { ids }, signal), everyMs);
    await leaveNotices(ports, { signal });
    for (const error of failures) if (!needsSignIn(error)) throw error;
  }

  async function scan(owner: Owner, request: JobScanRequest, options: ReadOptions = {}): Promise<JobScan> {
    const { asked, hasName } = divide(request);
    const { status } = request;
    const isWanted =
      status === undefined
        ? hasName
        : (job: Named<Job>) => job.job_status === status && (hasName?.(job) ?? true);
    const { value, stale } = await askOrRecall(
      options,
      (signal) => scanJobs(request, isWanted, (page) => fetchPage(owner, { ...asked, ...page }, signal)),
      () =>
        scanJobs(request, isWanted, (page) => {
          const { items, hasMore } = cache.page(owner, { ...asked, ...page });
          return { items: withLocalNames(ledger, items), hasMore, next: page.offset + items.length };
        }),
    );
    // So that jobs shown from the saved copy come alive when the service is back.
    if (stale)
      for (const job of value.items) statuses.watch({ owner, jobId: job.id, status: job.job_status });
    return { ...value, stale };
  }

  function ask<T>(
    { signal, patience = 'brief' }: AskOptions,
    work: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    return lifetime.run(signal, (signal) => retrying(() => work(signal), { clock, signal, patience }));
  }

  function askOrRecall<T>(
    options: ReadOptions,
    work: (signal: AbortSignal) => Promise<T>,
    recall: () => Promise<T> | T | null,
  ): Promise<{ value: T; stale: Staleness }> {
    return ask<{ value: T; stale: Staleness }>(options, async (signal) => {
      try {
        return { value: await work(signal), stale: null };
      } catch (error) {
        if (!options.orSaved || !(error instanceof RequestFailure) || error.facts.retry === 'fatal')
          throw error;
        const value = await recall();
        if (value === null) throw error;
        return { value, stale: { code: error.code, message: error.message } };
      }
    });
  }

  function waitUntilEnded(owner: Owner, jobId: string, options: WaitOptions = {}): Promise<JobResults> {
    return lifetime.run(options.signal, (signal) =>
      pollUntilEnded({
        fetch: () => ask({ signal, patience: 'endless' }, (signal) => fetchResults(owner, jobId, signal)),
        sleep: (ms) => clock.sleep(ms, signal),
        isOurs: () => cache.isTracked(owner.service, jobId),
        forOutputs: options.forOutputs ?? false,
      }),
    );
  }

  const resultsUrl = (owner: Owner, jobId: string): string | null =>
    cache.copyOf(owner, jobId)?.listing?.results_url ?? null;

  return {
    changed: statuses.changed,
    resultsUrl,
    unfinished: () => cache.live(),
    statusOf: (service, jobId) => cache.statusOf(service, jobId),
    originOf: (service, jobId) => originOf(ledger, service, jobId),
    refresh: (owner, ids, signal) => lifetime.run(signal, (signal) => fetchAll(owner, { ids }, signal)),
    waitUntilEnded,
    scan,
    preview: (owner, jobId, filename, options = {}) =>
      ask(options, (signal) => fetchPreview(ports, owner, { jobId, filename }, signal)),
    recheck: () => lifetime.run(undefined, recheck),

    async close() {
      await Promise.race([noticing, setTimeout(LAST_NOTICES_MS, null, { ref: false })]);
      await Promise.all([lifetime.end(), rechecking.stop()]);
    },

    track(owner, jobId) {
      cache.track(owner, jobId);
      // The new job may be a correction, which supersedes results that are already saved.
      leaveNoticesSoon();
      poller.hurry();
    },

    async all(owner, filter = {}, options = {}) {
      const { asked, hasName } = divide(filter);
      const found = await ask(options, (signal) => fetchAll(owner, queryFor(owner, asked), signal));
      return withLocalNames(ledger, found).filter((job) => hasName?.(job) ?? true);
    },

    async list(owner, request, options) {
      let page = await scan(owner, request, options);
      const items = [...page.items];
      // A name that is matched here is looked for a stretch at a time.
      while (page.hasMore && items.length < request.limit && divide(request).hasName) {
        page = await scan(
          owner,
          { ...request, offset: page.next, limit: request.limit - items.length },
          options,
        );
        items.push(...page.items);
      }
      return { items, hasMore: page.hasMore, stale: page.stale };
    },

    async results(owner, jobId, options = {}) {
      const { value, stale } = await askOrRecall(
        options,
        (signal) => fetchResults(owner, jobId, signal),
        () => cache.copyOf(owner, jobId)?.results ?? null,
      );
      return {
        results: named(value),
        codes: codesOf(ledger, value),
        resultsUrl: resultsUrl(owner, jobId),
        saved: records.savedOf({ service: owner.service, jobId }),
        stale,
      };
    },

    download: (owner, jobId, options) =>
      lifetime.run(options.signal, async (signal) => {
        const results = await ask({ ...options, signal }, (signal) => fetchResults(owner, jobId, signal));
        try {
          return await downloadOutputs({ ...ports, records }, owner, results, { ...options, signal });
        } finally {
          await leaveNotices(ports, { jobId });
        }
      }),

    startPolling() {
      if (polling) return;
      polling = true;
      rechecking.start();
      lifetime.run(undefined, (signal) => poller.run(signal)).catch(() => undefined);
    },
  };
}

const folded = (text: string): string => text.normalize().toLowerCase();

function queryFor(owner: Owner, { name, labId, mine, ownerId }: JobFilter): JobQuery {
  return {
    user_provided_name: name ? uncoded(name) : undefined,
    lab_ids: labId ? [labId] : undefined,
    owner_ids: mine ? [owner.userId] : ownerId ? [ownerId] : undefined,
  };
}
