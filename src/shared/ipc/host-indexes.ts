/** The part of the window's contract for host indexes. */
import { z } from 'zod';
import type { HostIndexView, IndexWork } from '../host-indexes';

const named = z.strictObject({ name: z.string().max(2000) });

export const HOST_INDEX_CHANNELS = {
  'host-indexes:list': z.undefined(),
  'host-indexes:work': z.undefined(),
  'host-indexes:add': named,
  'host-indexes:fetch': z.undefined(),
  'host-indexes:stop': z.undefined(),
  'host-indexes:remove': named,
} as const;

export type HostIndexReplies = {
  'host-indexes:list': HostIndexView[];
  /** What is being added, or why the last addition failed. */
  'host-indexes:work': { work: IndexWork | null; failure: string | null };
  /** Asks for a file. It and `fetch` answer once the work has begun, as that outlasts the screen. */
  'host-indexes:add': undefined;
  'host-indexes:fetch': undefined;
  'host-indexes:stop': undefined;
  'host-indexes:remove': undefined;
};
