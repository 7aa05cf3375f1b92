import type { ChromiumChoice } from '../browser/launch.js';
import { WarmChromium } from '../browser/warm.js';
import { messageOf, ShipwatchError } from '../domain/common/errors.js';
import type { StorageState } from '../domain/page-checks/storage-state.js';
import type {
  AssertElementStateInput,
  AssertPageContainsInput,
  PageText,
  ReadPageTextInput,
  Verification,
} from '../domain/page-checks/verification.js';
import type { Site } from './site.js';
import { GUARD_FLAGS, Guard } from './tabs/guard.js';
import { type TabLease, TabPool } from './tabs/pool.js';
import type { ProxyFor } from './tabs/proxy.js';
import { type Inspection, inspect, type Plan } from './verdicts/inspect.js';
import { type CheckRequest, planCheck, planTool } from './verdicts/plans.js';
import { toVerification } from './verdicts/verdict.js';
import { couldNotLook } from './verdicts/watch.js';

const DEFAULT_MAX_CONTEXTS = 8;
const DEFAULT_TEXT_CHARS = 4000;

/** Whose sign-in a page is opened with. */
export interface Viewer {
  /** Viewers with different keys never share a browser context. */
  key: string;
  session: StorageState | null;
  /** What the site's `user` element should show. */
  user_name?: string;
}

export interface CheckOptions {
  caller: Viewer;
  signal?: AbortSignal;
}

export interface BrowserOptions extends ChromiumChoice {
  maxContexts?: number;
  proxyFor?: ProxyFor;
}

export interface CheckResult {
  verification: Verification;
  /** A PNG of the page that failed. */
  screenshot: Buffer | null;
}

const NO_SESSION: Inspection = {
  cause: 'no_session',
  failures: [{ assertion: 'session', expected: 'a saved sign-in', seen: 'none' }],
  summary: null,
  screenshot: null,
};

/** Looks at pages through one warm, read-only Chromium. When it cannot look, it throws `COULD_NOT_LOOK`. */
export class PageChecker {
  readonly #chromium: WarmChromium<TabPool>;
  readonly #proxyFor: ProxyFor;

  constructor({ maxContexts = DEFAULT_MAX_CONTEXTS, proxyFor = () => '', ...choice }: BrowserOptions = {}) {
    this.#proxyFor = proxyFor;
    this.#chromium = new WarmChromium(
      { ...choice, flags: GUARD_FLAGS },
      async (browser) => new TabPool(await Guard.over(browser, proxyFor), maxContexts),
    );
  }

  async verify(request: CheckRequest, options: CheckOptions): Promise<CheckResult> {
    return this.#check(planCheck({ ...request, proxyFor: this.#proxyFor }), options);
  }

  async assertPageContains(
    site: Site,
    input: AssertPageContainsInput,
    options: CheckOptions,
  ): Promise<CheckResult> {
    return this.#check(
      planTool(site, input, { selector: input.selector ?? 'body', contains: input.text }),
      options,
    );
  }

  async assertElementState(
    site: Site,
    input: AssertElementStateInput,
    options: CheckOptions,
  ): Promise<CheckResult> {
    const { selector, state, ready } = input;
    if ((state === 'absent' || state === 'hidden') && !ready) {
      throw new ShipwatchError(
        'VALIDATION_FAILED',
        `Anything is ${state} on the wrong page. Give ready: a selector that only the right, loaded page has.`,
      );
    }
    return this.#check(
      planTool(site, input, state === 'absent' ? { selector, absent: true } : { selector, state }),
      options,
    );
  }

  /** Never gives the text of a sign-in or error page as if it were the page asked for. */
  async readPageText(site: Site, input: ReadPageTextInput, options: CheckOptions): Promise<PageText> {
    const { selector = 'body', max_chars: chars = DEFAULT_TEXT_CHARS } = input;
    const plan = planTool(site, input, { selector, state: 'visible' }, { selector, chars });
    const { passed, failure_class, failures, advice, page_summary } = (await this.#check(plan, options))
      .verification;
    if (passed && page_summary) {
      return { ...page_summary, truncated: page_summary.untrusted_text.length > chars };
    }
    const found = `Could not read ${input.path}: ${failures.map((f) => `${f.assertion} (${f.seen})`).join(', ')}.`;
    throw failure_class === 'session'
      ? new ShipwatchError('FORBIDDEN', `${found} ${advice}`, { failure_class })
      : new ShipwatchError('NOT_FOUND', `${found} Check the path and the selectors.`);
  }

  close(): Promise<void> {
    return this.#chromium.close();
  }

  /** Lends guarded tabs to one piece of work, and takes them back however it ends. */
  async withTabs<T>(site: Site, { key, session }: Viewer, work: (lease: TabLease) => Promise<T>): Promise<T> {
    const lease = (await this.#chromium.get()).lend(key, site, site.session === 'user' ? session : null);
    try {
      const result = await work(lease);
      lease.end('finished');
      return result;
    } catch (error) {
      lease.end('broke_off');
      throw error;
    }
  }

  async #check(
    plan: Plan,
    { caller, signal = new AbortController().signal }: CheckOptions,
  ): Promise<CheckResult> {
    const startedAt = Date.now();
    const { site, url } = plan.target;
    const signedIn = site.session === 'user';
    const target = { ...plan.target, userName: signedIn ? caller.user_name : undefined };
    try {
      signal.throwIfAborted();
      const { cause, failures, summary, screenshot } =
        signedIn && !caller.session
          ? NO_SESSION
          : await this.withTabs(site, caller, (lease) => inspect(lease, { ...plan, target }, signal));
      const verification = toVerification(cause, failures, summary, startedAt);
      const { unchecked = [] } = plan;
      return {
        verification: unchecked.length > 0 ? { ...verification, unchecked } : verification,
        screenshot,
      };
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof ShipwatchError) throw error;
      throw couldNotLook(url, `the browser failed (${messageOf(error).split('\n')[0]})`, 'browser', error);
    }
  }
}
