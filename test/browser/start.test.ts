import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { findChromium, requireChromium } from '../../src/browser/find.js';
import { diagnose } from '../../src/runtime/doctor.js';
import { readEnvironment } from '../../src/runtime/environment.js';

const folder = mkdtempSync(join(tmpdir(), 'shipwatch-start-'));
afterAll(() => rmSync(folder, { recursive: true }));

describe.runIf(process.platform === 'linux')('a browser that cannot start', () => {
  const stub = join(folder, 'google-chrome-stable');
  writeFileSync(stub, '#!/bin/sh\necho "Install the snap first" >&2\nexit 1\n', { mode: 0o755 });

  test('is passed over for one that can', async () => {
    symlinkSync(await requireChromium(), join(folder, 'google-chrome'));
    vi.stubEnv('PATH', folder + delimiter + process.env.PATH);
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(await findChromium()).toBe(join(folder, 'google-chrome'));
  });

  test('fails `doctor`, with its own last words', async () => {
    writeFileSync(join(folder, 'shipwatch.yaml'), `browser: { path: ${stub} }`);
    expect(await diagnose(readEnvironment({}, folder))).toContainEqual({
      name: 'browser',
      ok: false,
      detail: expect.stringContaining('does not start (Install the snap first)'),
    });
  });
});

describe.runIf(process.platform === 'linux')("an ordinary user's sandbox", () => {
  const AS_USER = ['unshare', '--map-user=1000', '--map-group=1000'];
  // The limit holds inside a namespace of the test's own, and is used up by the one that makes the user.
  const WITH_NO_NAMESPACES = [
    ...['unshare', '--map-root-user', 'sh', '-c'],
    'echo 1 > /proc/sys/user/max_user_namespaces && exec "$0" "$@"',
    ...AS_USER,
  ];

  /** What Chromium says of its own sandbox, or why it did not start. */
  async function sandboxUnder([command, ...args], choice = {}) {
    const program = `
      import { WarmChromium } from '${new URL('../../src/browser/warm.ts', import.meta.url)}';
      const warm = new WarmChromium(${JSON.stringify(choice)}, (browser) => browser.newPage());
      await warm.get().then(
        (page) => page.goto('chrome://sandbox').then(() => page.innerText('#evaluation')).then(console.log),
        (error) => console.log(error.code, error.message),
      );
      await warm.close();`;
    const node = [process.execPath, '--import', 'tsx', '--input-type=module', '-e', program];
    return (await execa(command, [...args, ...node])).stdout;
  }

  test('is on', async () => {
    expect(await sandboxUnder(process.getuid() === 0 ? AS_USER : ['env'])).toBe(
      'You are adequately sandboxed.',
    );
  });

  test('is an error where it cannot start, until it is turned off by name', async () => {
    expect(await sandboxUnder(WITH_NO_NAMESPACES)).toMatch(
      /^BROWSER_MISSING .*SHIPWATCH_BROWSER_SANDBOX=off/,
    );
    expect(await sandboxUnder(WITH_NO_NAMESPACES, { withoutSandbox: true })).toContain('NOT adequately');
  });
});
