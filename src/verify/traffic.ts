import type { CDPSession } from 'playwright';
import { matchesAny, originsOf, withoutQuery } from './addresses.js';
import { onlyReads } from './guard.js';
import type { Site } from './settings.js';

/** What the network says of the document that a tab shows. */
export interface Traffic {
  /** Where the tab went, which an error page's own URL does not say. */
  url: string;
  /** 0 when no answer came. */
  status: number;
  error?: string;
  /** By request id, the page's own requests that may yet change what it shows. */
  inFlight: Map<string, { url: string; isData: boolean }>;
  failedData: { url: string; status: number }[];
  /** What the guard kept in. */
  blocked: { url: string; isData: boolean }[];
}

const DATA = ['XHR', 'Fetch'];
const AWAITED = [...DATA, 'Script', 'Stylesheet'];

/** Follows a tab's main frame. The result gives the traffic of its current document. */
export function followTraffic(cdp: CDPSession, frameId: string, site: Site): () => Traffic {
  const byLoader = new Map<string, Traffic>();
  let current: Traffic = emptyTraffic();

  function finish(requestId: string, failedWith?: number): void {
    const request = current.inFlight.get(requestId);
    current.inFlight.delete(requestId);
    if (request?.isData && failedWith !== undefined) {
      current.failedData.push({ url: request.url, status: failedWith });
    }
  }

  cdp.on('Network.requestWillBeSent', ({ requestId, loaderId, request, type = 'Other', ...event }) => {
    if (event.frameId !== frameId) return;
    if (type === 'Document') {
      byLoader.set(loaderId, { ...emptyTraffic(), url: request.url });
      return;
    }
    const traffic = byLoader.get(loaderId);
    if (!traffic || !/^https?:/.test(request.url)) return;
    const { origin, pathname } = new URL(request.url);
    const ignored = matchesAny(site.long_polls, pathname);
    const entry = { url: withoutQuery(request.url), isData: DATA.includes(type) && !ignored };
    if (!originsOf(site).includes(origin) || !onlyReads(request, site)) traffic.blocked.push(entry);
    else if (AWAITED.includes(type) && !ignored) traffic.inFlight.set(requestId, entry);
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
  cdp.on('Page.frameNavigated', ({ frame }) => {
    if (frame.id !== frameId) return;
    for (const [loaderId, traffic] of byLoader) if (traffic === current) byLoader.delete(loaderId);
    current = byLoader.get(frame.loaderId) ?? emptyTraffic();
  });
  return () => current;
}

function emptyTraffic(): Traffic {
  return { url: 'about:blank', status: 0, inFlight: new Map(), failedData: [], blocked: [] };
}
