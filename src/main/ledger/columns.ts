import { z } from 'zod';

export function json<T>(schema: z.ZodType<T>): z.ZodType<T> {
  return z
    .string()
    .transform((text): unknown => JSON.parse(text))
    .pipe(schema);
}

/** SQLite keeps a boolean as 0 or 1. */
export const flag = z.number().transform((value) => value !== 0);

/** Rows of one column, given as its value. */
export const idRow = z.object({ id: z.string() }).transform(({ id }) => id);
export const textRow = z.object({ text: z.string() }).transform(({ text }) => text);
