import { secureUrl } from './network-failure';
import { RequestFailure, type HttpRequest, type HttpResponse, type Transport } from './transport';

/** Only these ask for the same request again. S3 answers 307 for a while after a bucket is made. */
const REPEATS = [307, 308];
const REDIRECTS = [301, 302, 303, ...REPEATS];
const REDIRECT_LIMIT = 5;

/** Asks an address that the service gave, following storage's redirects. It carries no token. */
export async function requestStorage(transport: Transport, request: HttpRequest): Promise<HttpResponse> {
  const followed = request.method === 'GET' ? REDIRECTS : REPEATS;
  let { url } = request;
  let furthest = 0;
  for (let redirects = 0; redirects <= REDIRECT_LIMIT; redirects++) {
    // Checked here as well, because Electron's transport would open a file: address.
    secureUrl(url);
    let sent = 0;
    const onProgress = (bytes: number): void => {
      sent += bytes;
      if (sent <= furthest) return;
      request.onProgress?.(sent - furthest);
      furthest = sent;
    };
    const response = await transport.request({ ...request, url, onProgress });
    const { location } = response.headers;
    if (!followed.includes(response.status) || location === undefined) return response;
    await discard(response);
    url = URL.canParse(location, url) ? new URL(location, url).href : location;
  }
  throw new RequestFailure('too-many-redirects', 'Storage kept redirecting the request. Try again later.', {
    retry: 'fatal',
  });
}

export function getFromStorage(
  transport: Transport,
  url: string,
  headers: Record<string, string>,
  signal: AbortSignal,
): Promise<HttpResponse> {
  return requestStorage(transport, {
    method: 'GET',
    url,
    headers: { 'accept-encoding': 'identity', ...headers },
    signal,
  });
}

/** Frees the connection of a reply whose body is of no use. */
export async function discard({ body }: HttpResponse): Promise<void> {
  const chunks = body[Symbol.asyncIterator]();
  await chunks.next().catch(() => undefined);
  await chunks.return?.();
}
