import { once } from 'node:events';
import { createServer } from 'node:net';
import type { Browser, BrowserContext, CDPSession } from 'playwright';
import type { StorageState } from '../../domain/page-checks/storage-state.js';
import { allowedSockets } from '../addresses.js';
import { keepNotes } from '../in-page/notes.js';
import { callInPage } from '../in-page/script.js';
import type { Site } from '../site.js';
import { openExits, type ProxyFor } from './proxy.js';

export const GUARD_FLAGS = [
  // All frames of a page share its process, so that one session sees their requests and can read them.
  '--disable-site-isolation-trials',
  // WebRTC and QUIC would go round a proxy.
  '--disable-quic',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
];

const METHOD_OVERRIDE = /^x-(http-)?method(-override)?$/i;
const GRAPHQL_MUTATION = /(\b|\\[nrt])mutation\b/;

export interface PageRequest {
  method: string;
  url: string;
  headers: Record<string, string>;
  postData?: string;
  hasPostData?: boolean;
}

/** Whether a request only reads. `site` is unknown for pop-ups, which may never POST. */
export function onlyReads(request: PageRequest, site: Site | undefined): boolean {
  if (Object.keys(request.headers).some((name) => METHOD_OVERRIDE.test(name))) return false;
  if (request.method === 'GET' || request.method === 'HEAD') return true;
  if (request.method !== 'POST' || !site) return false;
  const { origin, pathname } = new URL(request.url);
  const listed = site.read_only_posts.some((path) => new URL(path, site.origin).href === origin + pathname);
  const unreadable = request.hasPostData && request.postData === undefined;
  return listed && !unreadable && !GRAPHQL_MUTATION.test(request.postData ?? '');
}

/**
 * Makes a whole browser read-only, in two layers outside the page's reach.
 * Methods: requests are paused at browser level, which unlike `context.route` also sees unloading pages.
 * Origins: a context's proxy is a dead end, and only the site's own origins bypass it. That holds for
 * redirects, prefetch and preconnect too, and for WebSockets, unless the site lists one on that origin.
 * What is left, such as a socket's path, is held inside the page by `keepNotes`.
 */
export class Guard {
  readonly #siteOfFrame = new Map<string, Site>();

  private constructor(
    private readonly browser: Browser,
    private readonly deadEnd: string,
    private readonly proxyFor: ProxyFor,
  ) {}

  static async over(browser: Browser, proxyFor: ProxyFor): Promise<Guard> {
    const server = createServer((socket) => socket.destroy()).unref();
    await once(server.listen(0, '127.0.0.1'), 'listening');
    browser.once('disconnected', () => server.close());
    const address = server.address();
    if (!address || typeof address === 'string') throw new Error('The dead-end proxy has no port');
    const guard = new Guard(browser, `http://127.0.0.1:${address.port}`, proxyFor);
    await guard.#intercept(await browser.newBrowserCDPSession());
    return guard;
  }

  async newContext(site: Site, session: StorageState | null): Promise<BrowserContext> {
    const exits = await openExits(site, this.deadEnd, this.proxyFor);
    const context = await this.browser
      .newContext({
        proxy: exits.proxy,
        storageState: session ?? undefined,
        locale: site.locale,
        timezoneId: site.time_zone,
        serviceWorkers: 'block',
        acceptDownloads: false,
      })
      .catch((error: unknown) => exits.close().then(() => Promise.reject(error)));
    context.once('close', exits.close);
    await context.addInitScript(callInPage(keepNotes, allowedSockets(site), site.ignore.includes('workers')));
    return context;
  }

  /** Lets a tab's frame use the site's read-only POST paths. Gives the way to undo that. */
  admit(frameId: string, site: Site): () => void {
    this.#siteOfFrame.set(frameId, site);
    return () => this.#siteOfFrame.delete(frameId);
  }

  async #intercept(cdp: CDPSession): Promise<void> {
    const answer = (requestId: string, request: PageRequest, frameId: string): Promise<unknown> => {
      if (onlyReads(request, this.#siteOfFrame.get(frameId))) {
        return cdp.send('Fetch.continueRequest', { requestId });
      }
      const responseHeaders = preflightHeaders(request);
      return responseHeaders
        ? cdp.send('Fetch.fulfillRequest', { requestId, responseCode: 204, responseHeaders })
        : cdp.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' });
    };
    cdp.on('Fetch.requestPaused', ({ requestId, request, frameId }) => {
      // Answering fails only when the request or the browser has gone.
      answer(requestId, request, frameId).catch(() => {});
    });
    await cdp.send('Fetch.enable', { patterns: [{ urlPattern: '*' }] });
  }
}

/** A CORS preflight is answered here, so that no OPTIONS goes out. The request behind it is judged as usual. */
function preflightHeaders({ method, headers }: PageRequest): { name: string; value: string }[] | undefined {
  if (method !== 'OPTIONS') return undefined;
  const asked = new Map(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
  if (!asked.has('access-control-request-method')) return undefined;
  return Object.entries({
    'access-control-allow-origin': asked.get('origin') ?? '*',
    'access-control-allow-headers': asked.get('access-control-request-headers') ?? '*',
    'access-control-allow-credentials': 'true',
  }).map(([name, value]) => ({ name, value }));
}
