import type { Page } from 'playwright';
import { ShipwatchError } from '../domain/common/errors.js';
import { StorageState } from '../domain/page-checks/storage-state.js';
import { type ChromiumChoice, startChromium } from './launch.js';

export interface SignInOptions extends ChromiumChoice {
  url: string;
  /** Settles when the person has signed in: on Enter in the terminal, say. */
  finished: (page: Page) => Promise<unknown>;
}

/** Opens a window for a person to sign in, and gives the session. The window is theirs, so it is not read-only. */
export async function signInByHand({ url, finished, ...choice }: SignInOptions): Promise<StorageState> {
  const browser = await startChromium(choice, [], (chromium, options) =>
    chromium.launch({ ...options, headless: false }),
  ).catch((cause: unknown) => {
    if (cause instanceof ShipwatchError) throw cause;
    const detail =
      'Could not open a browser window. Without a display, sign in on another machine and use its storage-state file.';
    throw new ShipwatchError('UNAVAILABLE', detail, {}, { cause });
  });
  try {
    const context = await browser.newContext({ viewport: null });
    const page = await context.newPage();
    await page.goto(url, { waitUntil: 'commit' }).catch((cause: unknown) => {
      throw new ShipwatchError(
        'UNAVAILABLE',
        `Could not open ${url}. Check that the site is up.`,
        {},
        { cause },
      );
    });
    await Promise.race([finished(page), new Promise((resolve) => page.once('close', resolve))]);
    if (page.isClosed()) {
      throw new ShipwatchError(
        'VALIDATION_FAILED',
        'The window was closed before the sign-in was saved. Start again, and leave it open until you have confirmed.',
      );
    }
    return StorageState.parse(await context.storageState({ indexedDB: true }));
  } finally {
    await browser.close();
  }
}
