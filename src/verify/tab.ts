import type { BrowserContext, CDPSession, Page } from 'playwright';
import { ShipwatchError } from '../domain/common/errors.js';
import { withoutQuery } from './addresses.js';
import type { Guard } from './guard.js';
import type { Site } from './settings.js';
import { type Probe, Snapshot, snapshotScript } from './snapshot.js';
import { followTraffic, type Traffic } from './traffic.js';

/** One snapshot of a page, and the state of its network at that moment. */
export interface Look extends Snapshot, Pick<Traffic, 'status' | 'error' | 'failedData' | 'blocked'> {
  inFlight: string[];
}

const SCREENSHOT_TIMEOUT_MS = 10_000;

/** A guarded page that can be loaded and looked at, and nothing else. */
export class Tab {
  #hasHeaders = false;
  /** The document before the latest load. It lingers for a moment, and must never be judged. */
  #left: Traffic | undefined;

  private constructor(
    private readonly page: Page,
    private readonly cdp: CDPSession,
    private readonly frameId: string,
    private readonly traffic: () => Traffic,
  ) {}

  static async open(guard: Guard, context: BrowserContext, site: Site): Promise<Tab> {
    const page = await context.newPage();
    const cdp = await context.newCDPSession(page);
    const [{ frameTree }] = await Promise.all([
      cdp.send('Page.getFrameTree'),
      cdp.send('Page.enable'),
      cdp.send('Network.enable'),
    ]);
    const frameId = frameTree.frame.id;
    page.once('close', guard.admit(frameId, site));
    page.on('popup', (popup) => popup.close().catch(() => {}));
    // Calls to a crashed page would hang; closing it makes them fail.
    page.once('crash', () => page.close().catch(() => {}));
    return new Tab(page, cdp, frameId, followTraffic(cdp, frameId, site));
  }

  get isClosed(): boolean {
    return this.page.isClosed();
  }

  /**
   * Arrives as a visitor with an empty browser cache would. A reload, or a disabled cache, would send
   * `Cache-Control` and so get past the very server caches that a check is there to catch.
   */
  async load(url: string, headers?: Record<string, string>): Promise<void> {
    // A change of fragment alone would load nothing.
    if (url.includes('#')) await this.park();
    if (headers || this.#hasHeaders)
      await this.cdp.send('Network.setExtraHTTPHeaders', { headers: headers ?? {} });
    this.#hasHeaders = headers !== undefined;
    await this.cdp.send('Network.clearBrowserCache');
    this.#left = this.traffic();
    // Unlike a typed address, a bookmark of the current page does not count as a reload.
    const { errorText } = await this.cdp.send('Page.navigate', { url, transitionType: 'auto_bookmark' });
    // A download or an empty answer leaves the previous page showing, which must not be taken for this one.
    if (errorText === 'net::ERR_ABORTED') {
      throw new ShipwatchError(
        'COULD_NOT_LOOK',
        `${withoutQuery(url)} gave a download or no content, not a page. Check the path.`,
      );
    }
  }

  /** Gives `undefined` when the page navigated under the look. */
  async look(probes: Record<string, Probe>): Promise<Look | undefined> {
    const traffic = this.traffic();
    const before = [...traffic.inFlight.values()];
    const evaluated = await this.#evaluate(`JSON.stringify(${snapshotScript(probes)})`);
    if (!evaluated || traffic !== this.traffic() || traffic === this.#left) return undefined;
    const { result, exceptionDetails } = evaluated;
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    const snapshot = Snapshot.parse(JSON.parse(result.value));
    const { status, error, failedData, blocked } = traffic;
    return {
      ...snapshot,
      url: /^https?:/.test(snapshot.url) ? snapshot.url : traffic.url,
      status,
      error,
      blocked: [...blocked],
      failedData: [...failedData],
      inFlight: [...before, ...traffic.inFlight.values()].map(({ url }) => url),
    };
  }

  /** Runs in a world of its own, where the page cannot have replaced the DOM's functions. */
  async #evaluate(expression: string) {
    try {
      const world = await this.cdp.send('Page.createIsolatedWorld', {
        frameId: this.frameId,
        worldName: 'check',
      });
      return await this.cdp.send('Runtime.evaluate', { expression, contextId: world.executionContextId });
    } catch (error) {
      // A script's own errors come back as results, so an open page refuses only while it changes documents.
      if (this.isClosed) throw error;
      return undefined;
    }
  }

  /** Gives null if none can be taken: a verdict does not depend on it. */
  screenshot(): Promise<Buffer | null> {
    return this.page.screenshot({ timeout: SCREENSHOT_TIMEOUT_MS }).catch(() => null);
  }

  /** Leaves the site, so that an idle tab runs none of its scripts. */
  async park(): Promise<void> {
    await this.cdp.send('Page.navigate', { url: 'about:blank' });
  }

  async close(): Promise<void> {
    await this.page.close().catch(() => {});
  }
}
