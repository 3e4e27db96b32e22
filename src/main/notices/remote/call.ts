/** One request to a secret address. Its fault is worded here from codes, since a reply or an error may quote the address. */
import { retryAfterMs, statusRetryClass } from '../../http/retry';
import { RequestFailure, type HttpResponse, type Transport } from '../../http/transport';
import { withDeadline } from '../../support/abort';
import { hostOf } from './addresses';

export type Fault = {
  code: string;
  message: string;
  /** Waiting is unlikely to mend it. */
  isRefusal: boolean;
  retryAfterMs?: number;
};

const LIMIT_MS = 20_000;
/** So that a post which is being answered at closing time is not made again. */
const CLOSING_GRACE_MS = 500;
const REPLY_BYTES = 2048;
/** A Teams connector reports an error in this text, with the status 200. */
const TEAMS_ERROR = /Microsoft Teams endpoint returned HTTP error (\d{3})/;

/** Posts `body`, or with none makes a GET. Null when it was taken. */
export async function call(
  transport: Transport,
  url: string,
  body: object | null,
  closing?: AbortSignal,
): Promise<Fault | null> {
  const request = async (signal: AbortSignal): Promise<Fault | null> => {
    const response = await transport.request({
      url,
      method: body ? 'POST' : 'GET',
      signal,
      // After a minute's silence a kept connection is as likely dead as not.
      freshConnection: true,
      ...(body && {
        headers: { 'content-type': 'application/json' },
        body: [Buffer.from(JSON.stringify(body))],
      }),
    });
    const status = Number(TEAMS_ERROR.exec(await startOf(response))?.[1] ?? response.status);
    return status >= 200 && status < 300 ? null : refusal(hostOf(url), status, response);
  };
  try {
    return await withDeadline({ limitMs: LIMIT_MS, closing, graceMs: CLOSING_GRACE_MS }, request);
  } catch (error) {
    closing?.throwIfAborted();
    return unreached(hostOf(url), error instanceof RequestFailure ? error : null);
  }
}

async function startOf({ body }: HttpResponse): Promise<string> {
  let text = '';
  try {
    for await (const chunk of body) if ((text += Buffer.from(chunk).toString()).length > REPLY_BYTES) break;
  } catch {
    // The status has said whether it was taken.
  }
  return text;
}

function refusal(host: string, status: number, { headers }: HttpResponse): Fault {
  const isRefusal = statusRetryClass(status) === 'fatal';
  const advice = isRefusal
    ? 'Check that the address is whole and still in use.'
    : 'It is busy or out of order.';
  return {
    code: `http-${String(status)}`,
    message: `${host} answered with status ${String(status)}. ${advice}`,
    isRefusal,
    retryAfterMs: retryAfterMs(headers),
  };
}

function unreached(host: string, failure: RequestFailure | null): Fault {
  const code = failure?.code ?? 'no-answer';
  const words: Partial<Record<string, string>> = {
    certificate: `The certificate of ${host} is not trusted. Ask IT for its CA certificate.`,
    'asked-to-wait': `${host} has asked for a pause.`,
  };
  const message =
    words[code] ?? `${host} cannot be reached (${code}). Check the address, the network and the proxy.`;
  return { code, message, isRefusal: false, retryAfterMs: failure?.facts.retryAfterMs };
}
