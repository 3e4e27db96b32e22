/** Makes electron-updater's two kinds of request through Readlift's own network, and only to the policy's feed. */
import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { discard, getFromStorage } from '../../http/storage-request';
import { readText, type HttpResponse, type Transport } from '../../http/transport';
import { Failure } from '../../support/errors';

/** The look at the feed that is under way. */
export type Look = { feed: string; signal: AbortSignal };

type Address = { protocol: string; hostname: string; port?: string; path: string };

export class FeedClient {
  constructor(
    private readonly transport: Transport,
    private readonly look: () => Look,
  ) {}

  /** The headers that come with it are left out: one is an id of this computer. */
  async request({ protocol, hostname, port, path }: Address): Promise<string> {
    return readText(await this.get(new URL(`${protocol}//${hostname}${port ? `:${port}` : ''}${path}`)));
  }

  async download(url: URL, destination: string, { sha512 }: { sha512?: string }): Promise<void> {
    const { body } = await this.get(url);
    await pipeline(body, createWriteStream(destination));
    if ((await sha512Of(destination)) !== sha512)
      throw new Failure(
        'update-damaged',
        `${url.href} is damaged: its SHA-512 is not the one that the feed lists.`,
      );
  }

  private async get(url: URL): Promise<HttpResponse> {
    const { feed, signal } = this.look();
    const toFeedOnly: Transport = {
      request: async (request) => {
        const { origin } = new URL(request.url);
        if (origin === new URL(feed).origin) return this.transport.request(request);
        throw new Failure('update-elsewhere', `${feed} points to ${origin}, which the policy does not name.`);
      },
      close: () => undefined,
    };
    const response = await getFromStorage(toFeedOnly, url.href, {}, signal);
    if (response.status === 200) return response;
    await discard(response);
    throw new Failure('update-refused', `${url.origin}${url.pathname} answered HTTP ${response.status}.`);
  }
}

export async function sha512Of(path: string): Promise<string> {
  const hash = createHash('sha512');
  await pipeline(createReadStream(path), hash);
  return hash.digest('base64');
}
