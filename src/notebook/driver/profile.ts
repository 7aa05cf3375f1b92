import { chmod, mkdir } from 'node:fs/promises';
import { execa } from 'execa';
import type { Page } from 'playwright';
import { lock } from 'proper-lockfile';
import { requireChromium } from '../../browser/find.js';
import { type ChromiumChoice, startChromium } from '../../browser/launch.js';
import { ShipwatchError } from '../../domain/common/errors.js';

export interface Profile extends ChromiumChoice {
  /** Holds a Google sign-in, so only its owner may read it. */
  folder: string;
}

/** A killed holder's lock is taken over after this long. */
const STALE_MS = 5000;

async function holding<T>(folder: string, waitSeconds: number, work: () => Promise<T>): Promise<T> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await chmod(folder, 0o700);
  const release = await lock(folder, {
    stale: STALE_MS,
    retries: { retries: waitSeconds * 4, factor: 1, minTimeout: 250 },
    // After a pause, such as a laptop's sleep, Chromium's own lock still keeps a second browser out.
    onCompromised: () => {},
  }).catch((cause: unknown) => {
    const detail =
      'The NotebookLM profile is in use, by a sign-in window or by another operation. Try again.';
    throw new ShipwatchError('UNAVAILABLE', detail, {}, { cause });
  });
  try {
    return await work();
  } finally {
    await release().catch(() => {});
  }
}

/** A headless browser for one piece of work. Between two, none runs, and the profile is free for a sign-in. */
export function withPage<T>(
  profile: Profile,
  signal: AbortSignal,
  work: (page: Page) => Promise<T>,
): Promise<T> {
  return holding(profile.folder, 30, async () => {
    const context = await startChromium(profile, [], (chromium, options) =>
      chromium.launchPersistentContext(profile.folder, {
        ...options,
        // A narrow window folds the panels into tabs.
        viewport: { width: 1600, height: 1000 },
        acceptDownloads: false,
      }),
    );
    const close = (): Promise<void> => context.close().catch(() => {});
    signal.addEventListener('abort', close);
    try {
      signal.throwIfAborted();
      return await work(context.pages()[0] ?? (await context.newPage()));
    } finally {
      signal.removeEventListener('abort', close);
      await close();
    }
  });
}

/** Opens the person's own browser on the profile, with no automation, and waits until they quit it. */
export function signIn({ folder, chromiumPath }: Profile, url: string): Promise<void> {
  return holding(folder, 120, async () => {
    // Playwright starts the browser with these two, and could not read cookies that were encrypted otherwise.
    const flags = [
      '--password-store=basic',
      '--use-mock-keychain',
      '--no-first-run',
      '--no-default-browser-check',
    ];
    const browser = await requireChromium(chromiumPath);
    await execa(browser, [`--user-data-dir=${folder}`, ...flags, url], { stdio: 'ignore' }).catch(
      (cause: unknown) => {
        const detail = `Could not open a window of ${browser}. Run this on a desktop, and not as root.`;
        throw new ShipwatchError('UNAVAILABLE', detail, {}, { cause });
      },
    );
  });
}
