/** What may be done to reads before they leave: names coded, and a host's reads taken out. */
import { z } from 'zod';

/** Rises whenever the same source and options would give other bytes. */
export const RULE_VERSION = 1;

/** All that decides a staged file's bytes, besides its source. A stored file is reused only under the same one. */
export const recipe = z.object({
  rule: z.number(),
  /** Names the key of the codes, and tells nothing of it. Null where names are not coded. */
  keyId: z.string().nullable(),
  host: z.object({ name: z.string(), sha256: z.string() }).nullable(),
});
export type Recipe = z.infer<typeof recipe>;

export const hostIndex = z.object({
  name: z.string(),
  sha256: z.string(),
  keys: z.number(),
  recognisesHuman: z.boolean(),
});
export type HostIndex = z.infer<typeof hostIndex>;

/** A pair counts as two reads. Those that were not removed are sent. */
export type HostCounts = { readsIn: number; readsRemoved: number };

export type CodeKind = 'analysis' | 'sample';
