import type { CDPSession } from 'playwright';
import { allowedOrigins, matchesAny, withoutQuery } from '../addresses.js';
import type { Site } from '../site.js';
import { onlyReads } from './guard.js';

export interface Sent {
  url: string;
  method: string;
  kind: 'data' | 'stream' | 'script' | 'frame' | 'style' | 'other';
  frameId?: string;
  /** When it began, by `performance.now()`. For a long poll, when the first one to its URL did. */
  since: number;
  /** The site lists it in `long_polls`. */
  ignored: boolean;
}

/** What the network says of the document that a tab shows, and of its frames. */
export interface Traffic {
  /** Where the tab went, which an error page's own URL does not say. */
  url: string;
  /** 0 when no answer came. */
  status: number;
  error?: string;
  /** By request id, the page's own requests that may yet change what it shows. */
  open: Map<string, Sent>;
  failed: (Sent & { status: number })[];
  /** What the guard kept in. */
  blocked: Sent[];
  firstPolls: Map<string, number>;
}

const KINDS: Record<string, Sent['kind']> = {
  XHR: 'data',
  Fetch: 'data',
  EventSource: 'stream',
  Script: 'script',
  Document: 'frame',
  Stylesheet: 'style',
};

/** Follows a tab. The result gives the traffic of its current document. */
export function followTraffic(cdp: CDPSession, mainFrame: string, site: Site): () => Traffic {
  const byLoader = new Map<string, Traffic>();
  let current: Traffic = emptyTraffic();

  function finish(requestId: string, failedWith?: number): void {
    const request = current.open.get(requestId);
    current.open.delete(requestId);
    if (request && !request.ignored && failedWith !== undefined)
      current.failed.push({ ...request, status: failedWith });
  }

  function forgetFrame(frameId: string, but?: string): void {
    for (const [id, request] of current.open) if (request.frameId === frameId && id !== but) finish(id);
  }

  cdp.on('Network.requestWillBeSent', ({ requestId, loaderId, frameId, request, type = 'Other' }) => {
    if (type === 'Document' && frameId === mainFrame) {
      byLoader.set(loaderId, { ...emptyTraffic(), url: request.url });
      return;
    }
    const traffic = frameId === mainFrame ? byLoader.get(loaderId) : current;
    if (!traffic || !/^https?:/.test(request.url) || type === 'Preflight') return;
    const { origin, pathname } = new URL(request.url);
    const url = withoutQuery(request.url);
    const ignored = matchesAny(site.long_polls, pathname);
    const since = traffic.firstPolls.get(url) ?? performance.now();
    if (ignored) traffic.firstPolls.set(url, since);
    const sent = { url, method: request.method, kind: KINDS[type] ?? 'other', frameId, since, ignored };
    // A redirect comes under the id of the request that it answers.
    traffic.open.delete(requestId);
    if (!allowedOrigins(site).includes(origin) || !onlyReads(request, site)) traffic.blocked.push(sent);
    else if (sent.kind !== 'other') traffic.open.set(requestId, sent);
  });
  // A document's request id is its loader's id.
  cdp.on('Network.responseReceived', ({ requestId, response: { status } }) => {
    const document = byLoader.get(requestId);
    if (document) document.status = status;
    else if (status >= 400) finish(requestId, status);
  });
  cdp.on('Network.loadingFinished', ({ requestId }) => finish(requestId));
  cdp.on('Network.loadingFailed', ({ requestId, errorText, canceled }) => {
    const document = byLoader.get(requestId);
    if (document) document.error = errorText;
    else finish(requestId, canceled ? undefined : 0);
  });
  cdp.on('Page.frameDetached', ({ frameId }) => forgetFrame(frameId));
  cdp.on('Page.frameNavigated', ({ frame }) => {
    if (frame.id !== mainFrame) return forgetFrame(frame.id, frame.loaderId);
    for (const [loaderId, traffic] of byLoader) if (traffic === current) byLoader.delete(loaderId);
    current = byLoader.get(frame.loaderId) ?? emptyTraffic();
  });
  return () => current;
}

function emptyTraffic(): Traffic {
  return { url: 'about:blank', status: 0, open: new Map(), failed: [], blocked: [], firstPolls: new Map() };
}
