import { z } from 'zod';

export const pageRequest = z.object({ offset: z.int().min(0), limit: z.int().min(1).max(1000) });
export type PageRequest = z.infer<typeof pageRequest>;
export type Page<T> = { items: T[]; total: number };

export function pageOf<T>(all: readonly T[], { offset, limit }: PageRequest): Page<T> {
  return { items: all.slice(offset, offset + limit), total: all.length };
}

export const WHOLE_LIST: PageRequest = { offset: 0, limit: Number.MAX_SAFE_INTEGER };
