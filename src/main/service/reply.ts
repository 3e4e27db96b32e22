/** Turns the API's reply into a value, or into a failure that says what to do about it. */
import { z } from 'zod';
import { retryAfterMs } from '../http/retry';
import { parseJson, RequestFailure, type HttpResponse, type RetryClass } from '../http/transport';
import { Failure } from '../support/errors';
import { redact } from '../support/log';

export type Expectation<T> = {
  /** What the service was asked for, in words that follow "could not". */
  action: string;
  reply: z.ZodType<T>;
  /** The call names a multipart upload, which storage may have lost. */
  aboutUpload?: boolean;
  /** The stored files that the call names. */
  fileIds?: readonly string[];
};

const NETWORK_SIGN_IN_REQUIRED = 511;
const DETAIL_LIMIT = 500;
/** Redacting can take time that grows with the square of the length. */
const READ_LIMIT = 10_000;
const LOST_UPLOAD = /\b(NoSuchUpload|InvalidPart)\b/;
const BAD_PARTS = /\b(InvalidPartOrder|EntityTooSmall|EntityTooLarge)\b/;
/** Storage can report an error after it has sent a 200, and the service may pass that on. */
const STORAGE_ERROR = /(?:"Code"\s*:\s*"|<Code>)(\w+)/;

export function interpretReply<T>(response: HttpResponse, text: string, expected: Expectation<T>): T {
  const { status, headers } = response;
  const { action } = expected;
  const json = parseJson(text);
  const isPage =
    json === undefined &&
    (/html/i.test(headers['content-type'] ?? '') || /<(!doctype html|html|head|body)\b/i.test(text));
  const detail = json === undefined ? '' : describe(json);
  const said = detail ? ` It said: ${detail.replace(/[^.!?…]$/, '$&.')}` : '';
  const failure = (code: string, retry: RetryClass, message: string): RequestFailure =>
    new RequestFailure(code, message, {
      retry,
      status,
      retryAfterMs: retryAfterMs(headers),
      aboutParts: expected.aboutUpload && BAD_PARTS.test(text),
      aboutFiles: expected.fileIds && !isPage && refusesFiles(status, detail, expected.fileIds),
    });

  if (status === 401)
    throw new Failure(
      'sign-in-needed',
      'The service no longer accepts your sign-in. Sign in again.',
      'sign-in',
    );

  if (status === NETWORK_SIGN_IN_REQUIRED || (status < 400 && (status >= 300 || isPage))) {
    throw failure(
      'intercepted',
      'offline',
      `A ${isPage ? 'web page' : 'redirect'} came back in place of the service's answer. The network may want you to sign in to it in a browser; otherwise check the service address.`,
    );
  }

  if (expected.aboutUpload && !isPage) {
    const storageError = status < 300 ? STORAGE_ERROR.exec(text)?.[1] : undefined;
    if (status === 404 || LOST_UPLOAD.test(status < 300 ? (storageError ?? '') : text)) {
      throw failure(
        'upload-lost',
        'restart',
        'Storage no longer has all the parts sent so far, so the file must be sent again.',
      );
    }
    if (storageError && /error/i.test(text))
      throw failure(
        'service-busy',
        'busy',
        `Storage could not ${action} (${storageError}). Try again shortly.`,
      );
  }

  if (status === 408 || status === 429 || status >= 500) {
    throw failure(
      'service-busy',
      'busy',
      `The service could not ${action} just now (HTTP ${String(status)}).${said} Try again shortly.`,
    );
  }
  if (status >= 400) {
    const [code, advice] = refusal(status, isPage);
    throw failure(
      code,
      'fatal',
      `The service refused to ${action} (HTTP ${String(status)}).${said} ${advice}`,
    );
  }

  if (json === undefined && text.trim() !== '') {
    throw failure(
      'unreadable-reply',
      'busy',
      `The service's answer, when asked to ${action}, was garbled. Try again shortly.`,
    );
  }
  const parsed = expected.reply.safeParse(json);
  if (parsed.success) return parsed.data;
  const field = parsed.error.issues[0]?.path.join('.') ?? '';
  throw failure(
    'unreadable-reply',
    json === undefined ? 'busy' : 'fatal',
    `The service's answer, when asked to ${action}, was not in the expected form${field && ` (at ${field})`}. Check the service address, and whether there is a newer Readlift.`,
  );
}

/** Judged by the status and the ids in the reply, never by its prose: "no payment method on file" is not about files. */
function refusesFiles(status: number, detail: string, fileIds: readonly string[]): boolean {
  if (status === 404 || status === 410) return true;
  const named = new Set(detail.split(/[^\w-]+/));
  return status !== 402 && ['file_ids', ...fileIds].some((id) => named.has(id));
}

function refusal(status: number, isPage: boolean): [code: string, advice: string] {
  const network = 'Check the service address, and that no proxy or web filter blocks it.';
  if (status === 403)
    return ['forbidden', isPage ? network : 'Ask your lab manager whether your account is allowed to.'];
  if (isPage || status === 407) return ['refused', network];
  if (status === 404) return ['not-found', 'Check the id, and that you are signed in to the right account.'];
  return ['refused', "Put that right and try again, or ask the service's support."];
}

/** Only these fields are read, so the `input` that a validation error echoes is never repeated. */
const explanation = z.object({
  loc: z.array(z.union([z.string(), z.number()])).catch([]),
  detail: z.unknown().optional(),
  msg: z.unknown().optional(),
  message: z.unknown().optional(),
  error: z.unknown().optional(),
});

function describe(json: unknown): string {
  const text = redact(wordsIn(json, 4).slice(0, READ_LIMIT))
    .replace(/[\p{Cc}\p{Cf}\s]+/gu, ' ')
    .trim();
  return text.length > DETAIL_LIMIT ? `${text.slice(0, DETAIL_LIMIT)}…` : text;
}

function wordsIn(value: unknown, depth: number): string {
  if (typeof value === 'string') return value;
  if (depth === 0) return '';
  if (Array.isArray(value))
    return value
      .slice(0, 20)
      .map((item) => wordsIn(item, depth - 1))
      .filter(Boolean)
      .join('; ');
  const parsed = explanation.safeParse(value);
  if (!parsed.success) return '';
  const { loc, detail, msg, message, error } = parsed.data;
  const field = (loc[0] === 'body' ? loc.slice(1) : loc).join('.');
  return [field, wordsIn(detail ?? msg ?? message ?? error, depth - 1)].filter(Boolean).join(': ');
}
