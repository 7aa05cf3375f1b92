import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { requireChromium } from '../../src/browser/find.js';
import { runJob } from '../../src/notebook/driver/driver.js';
import { signIn } from '../../src/notebook/driver/profile.js';
import { journal, selectors, TIMINGS } from './harness.js';
import { NOTEBOOK, startStandIn } from './stand-in.js';

const home = mkdtempSync(join(tmpdir(), 'notebook-'));
const standIn = await startStandIn({ signedOut: true });
afterAll(() => {
  standIn.close();
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
});

test.skipIf(process.platform === 'win32')(
  "a sign-in in the person's own browser is kept in a private profile, and serves the driver",
  async () => {
    // The same browser, made to load the page and quit, as a person would.
    const chromiumPath = join(home, 'browser');
    writeFileSync(
      chromiumPath,
      `#!/bin/sh\nexec "${await requireChromium()}" --headless --no-sandbox --disable-background-networking --disable-component-update --dump-dom "$@"`,
      { mode: 0o700 },
    );
    const folder = join(home, 'profile');
    await signIn({ folder, chromiumPath }, `${standIn.url}/login`);
    expect(statSync(folder).mode & 0o777).toBe(0o700);

    const driver = { profile: { folder }, site: { baseUrl: standIn.url, selectors }, timings: TIMINGS };
    const notebook = await runJob(
      driver,
      { kind: 'get', notebook_id: NOTEBOOK },
      journal(),
      new AbortController().signal,
    );
    expect(notebook).toMatchObject({ title: 'Shipping playbook' });
  },
);
