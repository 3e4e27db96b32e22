import { secureUrl } from './network-failure';
import { RequestFailure, type HttpResponse, type Transport } from './transport';

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const REDIRECT_LIMIT = 5;

/** Fetches an address that the service gave, following storage's redirects. It carries no token. */
export async function getFromStorage(
  transport: Transport,
  address: string,
  headers: Record<string, string>,
  signal: AbortSignal,
): Promise<HttpResponse> {
  let url = address;
  for (let redirects = 0; redirects <= REDIRECT_LIMIT; redirects++) {
    // Checked here as well, because Electron's transport would open a file: address.
    secureUrl(url);
    const response = await transport.request({
      method: 'GET',
      url,
      headers: { 'accept-encoding': 'identity', ...headers },
      signal,
    });
    const { location } = response.headers;
    if (!REDIRECTS.has(response.status) || location === undefined) return response;
    await discard(response);
    url = URL.canParse(location, url) ? new URL(location, url).href : location;
  }
  throw new RequestFailure('too-many-redirects', 'Storage kept redirecting the download. Try again later.', {
    retry: 'fatal',
  });
}

/** Frees the connection of a reply whose body is of no use. */
export async function discard({ body }: HttpResponse): Promise<void> {
  const chunks = body[Symbol.asyncIterator]();
  await chunks.next().catch(() => undefined);
  await chunks.return?.();
}
