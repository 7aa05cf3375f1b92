import type { Browser } from 'playwright';
import { ShipwatchError } from '../domain/common/errors.js';
import { type ChromiumChoice, startHeadless } from './launch.js';

/** One headless Chromium: launched on first use, and again after it dies. */
export class WarmChromium<Prepared> {
  #running: Promise<{ browser: Browser; prepared: Prepared }> | undefined;
  #closed = false;

  /** `prepare` runs once for each launch, before anyone uses that browser. */
  constructor(
    private readonly options: ChromiumChoice & { flags?: string[] },
    private readonly prepare: (browser: Browser) => Promise<Prepared>,
  ) {}

  async get(): Promise<Prepared> {
    if (this.#closed) throw new ShipwatchError('UNAVAILABLE', 'The browser is shutting down. Try again.');
    this.#running ??= this.#launch();
    const running = this.#running;
    const forget = (): void => {
      if (this.#running === running) this.#running = undefined;
    };
    const { browser, prepared } = await running.catch((error: unknown) => {
      forget();
      throw error;
    });
    if (browser.isConnected()) return prepared;
    forget();
    return this.get();
  }

  async close(): Promise<void> {
    this.#closed = true;
    const running = await this.#running?.catch(() => undefined);
    if (!running) return;
    // Pages go first, so that whatever `prepare` set up still applies while they unload.
    await Promise.allSettled(running.browser.contexts().map((context) => context.close()));
    await running.browser.close();
  }

  async #launch(): Promise<{ browser: Browser; prepared: Prepared }> {
    const browser = await startHeadless(this.options, this.options.flags);
    try {
      return { browser, prepared: await this.prepare(browser) };
    } catch (error) {
      await browser.close();
      throw error;
    }
  }
}
