/** Refusals in the shapes that FastAPI gives them. */
import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { z } from 'zod';
import { PAGE_LIMIT } from '../../shared/service/requests';

type Complaint = { loc: (string | number)[]; msg: string; type: string };

export function refusal(status: ContentfulStatusCode, detail: string | Complaint[]): HTTPException {
  const headers = status === 401 ? { 'www-authenticate': 'Bearer' } : undefined;
  return new HTTPException(status, { res: Response.json({ detail }, { status, headers }) });
}

export async function readJson(c: Context): Promise<unknown> {
  if (!c.req.header('content-type')?.startsWith('application/json')) {
    throw refusal(422, [
      {
        loc: ['body'],
        msg: 'Input should be a valid dictionary or object to extract fields from',
        type: 'model_attributes_type',
      },
    ]);
  }
  try {
    return await c.req.json<unknown>();
  } catch {
    throw refusal(422, [{ loc: ['body', 0], msg: 'JSON decode error', type: 'json_invalid' }]);
  }
}

export function validate<T>(schema: z.ZodType<T>, value: unknown, place: 'body' | 'query'): T {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  throw refusal(
    422,
    result.error.issues.flatMap((issue) => complaintsOf(issue, place)),
  );
}

export async function readBody<T>(c: Context, schema: z.ZodType<T>): Promise<T> {
  return validate(schema, await readJson(c), 'body');
}

export function readQuery<T>(c: Context, schema: z.ZodType<T>): T {
  return validate(schema, c.req.query(), 'query');
}

export const queryInteger = z
  .string()
  .regex(/^-?\d{1,15}$/, 'Input should be a valid integer')
  .transform(Number);

export const pageQuery = z.object({
  skip: queryInteger.pipe(z.number().min(0)).default(0),
  limit: queryInteger.pipe(z.number().min(0).max(PAGE_LIMIT)).default(20),
});

export function pageOf<T>(items: T[], { skip, limit }: z.infer<typeof pageQuery>) {
  return { items: items.slice(skip, skip + limit), has_more: items.length > skip + limit };
}

const COMPLAINT_TYPES: Record<string, string> = {
  invalid_value: 'enum',
  invalid_format: 'int_parsing',
  too_big: 'less_than_equal',
  too_small: 'greater_than_equal',
};

function complaintsOf(issue: z.core.$ZodIssue, place: string): Complaint[] {
  const loc = [place, ...issue.path.map((step) => (typeof step === 'number' ? step : String(step)))];
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => ({
      loc: [...loc, key],
      msg: 'Extra inputs are not permitted',
      type: 'extra_forbidden',
    }));
  }
  if (issue.input === undefined) return [{ loc, msg: 'Field required', type: 'missing' }];
  const type = issue.code === 'invalid_type' ? `${issue.expected}_type` : COMPLAINT_TYPES[issue.code];
  return [{ loc, msg: issue.message, type: type ?? 'value_error' }];
}
