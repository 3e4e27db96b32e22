/** The service cannot filter by status or by a local name, so its pages are looked through, a bounded stretch at a time. */
import type { Named } from '../../shared/jobs';
import type { PageRequest } from '../../shared/page';
import type { Job } from '../../shared/service/responses';

const STRETCH = 500;
const PAGE = 100;

/** `next` is the offset that follows the page's last job. */
export type JobPage = { items: Named<Job>[]; hasMore: boolean; next: number };

export async function scanJobs(
  { offset, limit }: PageRequest,
  isWanted: ((job: Named<Job>) => boolean) | null,
  readPage: (page: PageRequest) => Promise<JobPage> | JobPage,
): Promise<JobPage> {
  if (!isWanted) return readPage({ offset, limit });
  // By id, since a job submitted meanwhile pushes one of the last page onto the next.
  const found = new Map<string, Job>();
  let [next, hasMore] = [offset, true];
  while (hasMore && next < offset + STRETCH && found.size < limit) {
    const page = await readPage({ offset: next, limit: PAGE });
    for (const [index, job] of page.items.entries()) {
      if (!isWanted(job)) continue;
      if (found.size === limit) return { items: [...found.values()], hasMore: true, next: next + index };
      found.set(job.id, job);
    }
    ({ next, hasMore } = page);
  }
  return { items: [...found.values()], hasMore, next };
}
