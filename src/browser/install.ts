import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { browserMissing, findChromium } from './find.js';

const TIMEOUT_MS = 10 * 60_000;

async function installWithPlaywright(): Promise<void> {
  const home = dirname(createRequire(import.meta.url).resolve('playwright/package.json'));
  await execa(process.execPath, [join(home, 'cli.js'), 'install', '--no-shell', 'chromium'], {
    timeout: TIMEOUT_MS,
  });
}

async function installWithApt(): Promise<void> {
  const apt = execa({ env: { DEBIAN_FRONTEND: 'noninteractive' }, timeout: TIMEOUT_MS });
  await apt('apt-get', ['update']);
  await apt('apt-get', ['install', '--yes', '--no-install-recommends', 'chromium', 'chromium-sandbox']);
}

/** Installs a browser, for when `findChromium` found none, and gives its path. */
export async function installChromium(onProgress: (step: string) => void = () => {}): Promise<string> {
  const ways = [{ step: "Downloading Playwright's Chromium", install: installWithPlaywright }];
  if (process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    ways.push({ step: "Installing Debian's chromium package", install: installWithApt });
  }
  const errors: unknown[] = [];
  for (const { step, install } of ways) {
    onProgress(step);
    try {
      await install();
      const path = await findChromium();
      if (path) return path;
    } catch (error) {
      errors.push(error);
    }
  }
  throw browserMissing(new AggregateError(errors));
}
