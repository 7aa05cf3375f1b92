import type { BrowserContext } from 'playwright';
import type { StorageState } from '../domain/page-checks/storage-state.js';
import type { Guard } from './guard.js';
import type { Site } from './settings.js';
import { Tab } from './tab.js';

const PARK_AFTER_MS = 1000;

interface Idle {
  tab: Tab;
  parking: NodeJS.Timeout;
  parked?: Promise<void>;
}

interface Kept {
  session: string;
  context: Promise<BrowserContext>;
  idle?: Idle;
  loans: number;
}

/** One check's use of a caller's context. */
export interface TabLoan {
  newTab(): Promise<Tab>;
  /** The tabs of a check that broke off may be hung, and are not reused. */
  release(outcome: 'finished' | 'broke_off'): void;
}

/** One browser's contexts, one for each caller and site, each with a warm tab. The least recently used go first. */
export class Contexts {
  readonly #kept = new Map<string, Kept>();

  constructor(
    private readonly guard: Guard,
    private readonly limit: number,
  ) {}

  lend(callerKey: string, site: Site, session: StorageState | null): TabLoan {
    const key = JSON.stringify([callerKey, site]);
    const kept = this.#keep(key, site, session);
    const tabs: Tab[] = [];
    let released = false;
    kept.loans += 1;
    return {
      newTab: async () => {
        const tab = (await takeIdle(kept)) ?? (await Tab.open(this.guard, await kept.context, site));
        if (released) await tab.close();
        tabs.push(tab);
        return tab;
      },
      release: (outcome) => {
        released = true;
        kept.loans -= 1;
        const stays = this.#kept.get(key) === kept;
        const warm = stays && outcome === 'finished' && !kept.idle ? tabs.shift() : undefined;
        if (warm) keepIdle(kept, warm);
        for (const tab of tabs) void tab.close();
        if (!stays) closeIfUnused(kept);
      },
    };
  }

  #keep(key: string, site: Site, state: StorageState | null): Kept {
    const session = JSON.stringify(state);
    let kept = this.#kept.get(key);
    this.#kept.delete(key);
    if (kept?.session !== session) {
      if (kept) closeIfUnused(kept);
      const context = this.guard.newContext(site, state);
      // The caller hears of a failure through `newTab`; here it only must not be kept.
      context.catch(() => this.#kept.get(key)?.context === context && this.#kept.delete(key));
      kept = { session, context, loans: 0 };
    }
    this.#kept.set(key, kept);
    for (const [oldKey, old] of this.#kept) {
      if (this.#kept.size <= this.limit) break;
      this.#kept.delete(oldKey);
      closeIfUnused(old);
    }
    return kept;
  }
}

function keepIdle(kept: Kept, tab: Tab): void {
  const idle: Idle = {
    tab,
    parking: setTimeout(() => {
      idle.parked = tab.park().catch(() => tab.close());
    }, PARK_AFTER_MS).unref(),
  };
  kept.idle = idle;
}

async function takeIdle(kept: Kept): Promise<Tab | undefined> {
  const { idle } = kept;
  kept.idle = undefined;
  clearTimeout(idle?.parking);
  await idle?.parked;
  return idle?.tab.isClosed ? undefined : idle?.tab;
}

function closeIfUnused(kept: Kept): void {
  if (kept.loans > 0) return;
  clearTimeout(kept.idle?.parking);
  kept.context.then((context) => context.close()).catch(() => {});
}
