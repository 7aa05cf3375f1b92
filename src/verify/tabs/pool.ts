import { within } from '../../browser/within.js';
import type { StorageState } from '../../domain/page-checks/storage-state.js';
import type { Site } from '../site.js';
import type { Guard } from './guard.js';
import { Tab } from './tab.js';

/** A page that does not let go within this time is hung, and its tab is replaced. */
const WIPE_WITHIN_MS = 2000;

/** One check's use of the browser. */
export interface TabLease {
  /** A tab that holds the sign-in and nothing else, for one load. */
  take(): Promise<Tab>;
  giveBack(tab: Tab): void;
  /** The tabs of a check that broke off may be hung, and are not reused. */
  end(outcome: 'finished' | 'broke_off'): void;
}

interface Kept {
  /** The sign-in as the server last renewed it. */
  session: StorageState | null;
  spare?: Promise<Tab | undefined>;
}

/** Keeps one clean tab ready for each of the latest viewers and sites. The least recently used go first. */
export class TabPool {
  readonly #kept = new Map<string, Kept>();

  constructor(
    private readonly guard: Guard,
    private readonly limit: number,
  ) {}

  lend(viewerKey: string, site: Site, session: StorageState | null): TabLease {
    const key = JSON.stringify([viewerKey, site, session]);
    const kept = this.#kept.get(key) ?? { session };
    this.#kept.delete(key);
    this.#kept.set(key, kept);
    for (const [oldKey, old] of [...this.#kept].slice(0, -this.limit)) {
      this.#kept.delete(oldKey);
      void old.spare?.then((tab) => tab?.close());
      old.spare = undefined;
    }

    const taken = new Set<Tab>();
    let ended = false;
    const giveBack = (tab: Tab): void => {
      taken.delete(tab);
      if (kept.spare || this.#kept.get(key) !== kept) void tab.close();
      else kept.spare = this.#clean(tab, site, kept).catch(() => undefined);
    };
    return {
      take: async () => {
        const waiting = kept.spare;
        kept.spare = undefined;
        const spare = await waiting;
        if (spare?.isClosed) void spare.close();
        const tab = spare && !spare.isClosed ? spare : await Tab.open(this.guard, site, kept.session);
        if (ended) await tab.close();
        taken.add(tab);
        return tab;
      },
      giveBack,
      end(outcome) {
        ended = true;
        for (const tab of taken) outcome === 'finished' ? giveBack(tab) : void tab.close();
      },
    };
  }

  async #clean(tab: Tab, site: Site, kept: Kept): Promise<Tab> {
    const wiping = within(WIPE_WITHIN_MS, async () => {
      kept.session &&= await tab.renewed(kept.session);
      return tab.wipe(kept.session);
    });
    // A new tab is as good as a wiped one.
    if (await wiping.catch(() => false)) return tab;
    await tab.close();
    return Tab.open(this.guard, site, kept.session);
  }
}
