import type { BrowserContext, CDPSession, Page } from 'playwright';
import { within } from '../../browser/within.js';
import { ShipwatchError } from '../../domain/common/errors.js';
import type { StorageState } from '../../domain/page-checks/storage-state.js';
import { allowedOrigins, withoutQuery } from '../addresses.js';
import type { Probe } from '../in-page/snapshot.js';
import type { Site } from '../site.js';
import type { Guard } from './guard.js';
import { createIsolatedWorld, evaluate, ScriptError, type Snapshot, snapshotFrameTree } from './snapshot.js';
import { followTraffic, type Traffic } from './traffic.js';

const SCREENSHOT_TIMEOUT_MS = 5000;
const SHOWN_WITHIN_MS = 200;
const STORAGE_WRITES = ['ItemAdded', 'ItemUpdated', 'ItemRemoved', 'ItemsCleared'] as const;

/** A guarded page in a browser context of its own. It can be loaded and looked at, and nothing else. */
export class Tab {
  /** The document before the latest load. It lingers for a moment, and must never be judged. */
  #left: Traffic | undefined;
  /** The page may have stored something that `wipe` cannot undo. */
  #marked = false;

  private constructor(
    private readonly site: Site,
    private readonly context: BrowserContext,
    private readonly page: Page,
    private readonly cdp: CDPSession,
    private readonly frameId: string,
    private readonly traffic: () => Traffic,
  ) {}

  static async open(guard: Guard, site: Site, session: StorageState | null): Promise<Tab> {
    const context = await guard.newContext(site, session);
    const page = await context.newPage();
    const cdp = await context.newCDPSession(page);
    const [{ frameTree }] = await Promise.all([
      cdp.send('Page.getFrameTree'),
      cdp.send('Page.enable'),
      cdp.send('Network.enable'),
      cdp.send('DOMStorage.enable'),
    ]);
    const { id } = frameTree.frame;
    const tab = new Tab(site, context, page, cdp, id, followTraffic(cdp, id, site));
    const admitted = [guard.admit(id, site)];
    page.once('close', () => admitted.map((undo) => undo()));
    const mark = (): void => {
      tab.#marked = true;
    };
    // A frame of another site has storage of its own, which is kept apart from its origin's.
    cdp.on('Page.frameAttached', ({ frameId }) => {
      admitted.push(guard.admit(frameId, site));
      mark();
    });
    for (const write of STORAGE_WRITES) cdp.on(`DOMStorage.domStorage${write}`, mark);
    if (session?.origins.some((origin) => 'indexedDB' in origin)) mark();
    page.on('popup', (popup) => {
      mark();
      popup.close().catch(() => {});
    });
    // Calls to a crashed page would hang; closing it makes them fail.
    page.once('crash', () => page.close().catch(() => {}));
    return tab;
  }

  get isClosed(): boolean {
    return this.page.isClosed();
  }

  /**
   * Arrives as a visitor with an empty browser cache would. A reload, or a disabled cache, would send
   * `Cache-Control` and so get past the very server caches that a check is there to catch. It has no time limit
   * of its own: the caller runs it `within` one.
   */
  async load(url: string, headers?: Record<string, string>): Promise<void> {
    if (headers) await this.cdp.send('Network.setExtraHTTPHeaders', { headers });
    this.#left = this.traffic();
    const shown = new Promise((resolve) => this.cdp.once('Page.frameNavigated', resolve));
    const { errorText } = await this.cdp.send('Page.navigate', { url });
    // A download or an empty answer leaves the previous page showing, which must not be taken for this one.
    if (errorText === 'net::ERR_ABORTED') {
      throw new ShipwatchError(
        'COULD_NOT_LOOK',
        `${withoutQuery(url)} gave a download or no content, not a page. Check the path.`,
      );
    }
    // A snapshot that begins sooner would be thrown away.
    await within(SHOWN_WITHIN_MS, () => shown);
  }

  /** Gives `undefined` when the page navigated under the snapshot. */
  async snapshot(probes: Record<string, Probe>): Promise<Snapshot | undefined> {
    const traffic = this.traffic();
    const before = [...traffic.open.values()];
    const seen = await snapshotFrameTree(this.cdp, this.frameId, probes, traffic).catch((error: unknown) => {
      // An open page refuses a script only while it changes documents.
      if (this.isClosed || error instanceof ScriptError) throw error;
    });
    if (!seen || traffic !== this.traffic() || traffic === this.#left) return undefined;
    return {
      ...seen,
      url: /^https?:/.test(seen.url) ? seen.url : traffic.url,
      status: traffic.status,
      error: traffic.error,
      blocked: [...traffic.blocked],
      failed: [...traffic.failed],
      open: [...before, ...traffic.open.values()],
    };
  }

  /** Runs a script of `in-page/` in one of the frames that a snapshot has read. */
  async run(frameId: string, script: string): Promise<unknown> {
    return evaluate(this.cdp, await createIsolatedWorld(this.cdp, frameId), script);
  }

  /** Gives null if none can be taken: a verdict does not depend on it. */
  screenshot(): Promise<Buffer | null> {
    return this.page.screenshot({ timeout: SCREENSHOT_TIMEOUT_MS }).catch(() => null);
  }

  /** The sign-in, with the cookies of it that the server has renewed. A script cannot have set those. */
  async renewed(session: StorageState): Promise<StorageState> {
    const now = (await this.context.cookies()).filter(({ httpOnly }) => httpOnly);
    const cookies = session.cookies.map((saved) => {
      const same = now.find(
        ({ name, domain, path }) => name === saved.name && domain === saved.domain && path === saved.path,
      );
      return { ...saved, ...same };
    });
    return { ...session, cookies };
  }

  /** Leaves the site, and removes all that it left but the sign-in. Gives false if that cannot be done. */
  async wipe(session: StorageState | null): Promise<boolean> {
    if (this.#marked) return false;
    // A page may store things as it is left, so it goes first.
    await this.page.goto('about:blank', { waitUntil: 'commit' });
    const storageTypes = 'indexeddb,cache_storage,file_systems,storage_buckets';
    await Promise.all([
      ...allowedOrigins(this.site).map((origin) =>
        this.cdp.send('Storage.clearDataForOrigin', { origin, storageTypes }),
      ),
      this.cdp.send('Network.setExtraHTTPHeaders', { headers: {} }),
      this.cdp.send('Network.clearBrowserCache'),
      this.cdp.send('Network.clearBrowserCookies'),
    ]);
    if (session) await this.context.addCookies(session.cookies);
    return !this.#marked;
  }

  async close(): Promise<void> {
    await this.context.close().catch(() => {});
  }
}
