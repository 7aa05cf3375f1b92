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
import { Contexts } from './contexts.js';
import { GUARD_FLAGS, Guard } from './guard.js';
import { type Inspection, inspect, type Plan } from './inspect.js';
import { type CheckRequest, planCheck, planTool } from './plans.js';
import type { Site } from './settings.js';
import { toVerification } from './verdict.js';
import { couldNotLook } from './watch.js';

const DEFAULT_MAX_CONTEXTS = 8;
const DEFAULT_TEXT_CHARS = 4000;
/** Past a check's own time, for the looks around the cache and the screenshot. It ends a call on a hung page. */
const OVERTIME_MS = 30_000;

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
  readonly #chromium: WarmChromium<Contexts>;

  constructor({
    chromiumPath,
    maxContexts = DEFAULT_MAX_CONTEXTS,
  }: { chromiumPath?: string; maxContexts?: number } = {}) {
    this.#chromium = new WarmChromium(
      { chromiumPath, flags: GUARD_FLAGS },
      async (browser) => new Contexts(await Guard.over(browser), maxContexts),
    );
  }

  async verify(request: CheckRequest, options: CheckOptions): Promise<CheckResult> {
    return this.#check(planCheck(request), options);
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

  async #check(plan: Plan, { caller, signal }: CheckOptions): Promise<CheckResult> {
    const startedAt = Date.now();
    signal?.throwIfAborted();
    try {
      const { cause, failures, summary, screenshot } = await this.#inspectAs(caller, plan, signal);
      return { verification: toVerification(cause, failures, summary, startedAt), screenshot };
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof ShipwatchError) throw error;
      throw couldNotLook(plan.target.url, `the browser failed (${messageOf(error).split('\n')[0]})`, error);
    }
  }

  async #inspectAs(caller: Viewer, plan: Plan, signal?: AbortSignal): Promise<Inspection> {
    const { site, url } = plan.target;
    const signedIn = site.session === 'user';
    if (signedIn && !caller.session) return NO_SESSION;
    const target = { ...plan.target, userName: signedIn ? caller.user_name : undefined };

    const loan = (await this.#chromium.get()).lend(caller.key, site, signedIn ? caller.session : null);
    const stop = new AbortController();
    const stopped = new Promise<never>((_, reject) => {
      stop.signal.addEventListener('abort', () => reject(stop.signal.reason));
    });
    const cancel = (): void => stop.abort(signal?.reason);
    const overtime = setTimeout(
      () => stop.abort(couldNotLook(url, 'it stopped answering')),
      plan.timeout + 3 * plan.steady_for + OVERTIME_MS,
    );
    signal?.addEventListener('abort', cancel);
    if (signal?.aborted) cancel();
    try {
      const inspection = await Promise.race([inspect(loan, { ...plan, target }, stop.signal), stopped]);
      loan.release('finished');
      return inspection;
    } catch (error) {
      loan.release('broke_off');
      throw error;
    } finally {
      clearTimeout(overtime);
      signal?.removeEventListener('abort', cancel);
    }
  }
}
