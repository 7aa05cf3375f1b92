import { homedir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { ShipwatchError } from '../domain/common/errors.js';

const ON_PATH = [
  'google-chrome-stable',
  'google-chrome',
  'chromium',
  'chromium-browser',
  'microsoft-edge-stable',
  'microsoft-edge',
];

function installedBrowsers(): string[] {
  switch (process.platform) {
    case 'darwin':
      return ['Google Chrome', 'Chromium', 'Microsoft Edge'].flatMap((app) =>
        ['/', homedir()].map((root) => join(root, 'Applications', `${app}.app`, 'Contents', 'MacOS', app)),
      );
    case 'win32':
      return [
        'Google/Chrome/Application/chrome.exe',
        'Chromium/Application/chrome.exe',
        'Microsoft/Edge/Application/msedge.exe',
      ].flatMap((program) =>
        ['C:/Program Files', 'C:/Program Files (x86)', join(homedir(), 'AppData', 'Local')].map((root) =>
          join(root, program),
        ),
      );
    default:
      return [...ON_PATH, '/opt/google/chrome/chrome', '/usr/bin/chromium'];
  }
}

async function runnable(program: string): Promise<string | undefined> {
  return (await which(program, { nothrow: true })) ?? undefined;
}

/**
 * Linux has programs by these names that cannot start: Ubuntu's stub for a snap, or a download that lacks
 * its libraries. Elsewhere `--version` may open a window.
 */
async function starts(path: string): Promise<boolean> {
  if (process.platform !== 'linux') return true;
  const { failed, timedOut } = await execa(path, ['--version'], { reject: false, timeout: 10_000 });
  return !failed || timedOut;
}

/** The setting, else an installed browser, else Playwright's own. A wrong setting is an error. */
export async function findChromium(setting?: string): Promise<string | undefined> {
  if (setting) {
    const path = await runnable(setting);
    if (path) return path;
    throw new ShipwatchError(
      'BROWSER_MISSING',
      `The browser setting names ${setting}, which is not a program. Correct the setting, or remove it to use an installed browser.`,
    );
  }
  for (const candidate of installedBrowsers()) {
    const path = await runnable(candidate);
    if (path && (await starts(path))) return path;
  }
  const { chromium } = await import('playwright');
  const own = await runnable(chromium.executablePath());
  return own && (await starts(own)) ? own : undefined;
}

export function browserMissing(cause?: unknown): ShipwatchError {
  return new ShipwatchError(
    'BROWSER_MISSING',
    'Found no Chrome, Chromium or Edge that starts. Install one, or run: npx playwright install --with-deps chromium (on Debian: sudo apt-get install chromium)',
    {},
    { cause },
  );
}

export async function requireChromium(setting?: string): Promise<string> {
  const path = await findChromium(setting);
  if (!path) throw browserMissing();
  return path;
}
